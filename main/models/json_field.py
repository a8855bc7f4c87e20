import json
from functools import partial
from typing import Any

from django.db import models
from django.db.models.fields.json import KeyTransform


class ExactJSONField(models.JSONField):
    """JSON that comes back as it was saved, on every database.

    PostgreSQL's jsonb sorts keys and turns 1e16 into an integer, which would change pages and replays. So the column
    is text, as on SQLite, and becomes jsonb only to look up a key.
    """

    def db_type(self, connection: Any) -> str:
        return "text"

    def get_db_prep_value(self, value: Any, connection: Any, prepared: bool = False) -> str:
        return json.dumps(value if prepared else self.get_prep_value(value), allow_nan=False)

    def get_transform(self, name: str) -> Any:
        return partial(_key_of, name)


class Searchable(models.Func):
    """An ExactJSONField as the database's own JSON. `field__key` uses it; a transform made by hand must too."""

    template = "%(expressions)s"
    output_field = models.JSONField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        # One NUL, which jsonb cannot hold, would fail the search of every row.
        return self.as_sql(compiler, connection, template=r"replace(%(expressions)s, '\u0000', '\ufffd')::jsonb")


def _key_of(name: str, column: Any) -> KeyTransform:
    return KeyTransform(name, Searchable(column))
