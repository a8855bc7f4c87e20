"""A tournament keeps the version of the engine that its starting state was made for."""

from contextlib import suppress

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from engine.registry import UnknownEngine, get_engine


def pin_versions(apps: Apps, schema_editor: BaseDatabaseSchemaEditor | None) -> None:
    for tournament in apps.get_model("main", "Tournament").objects.select_related("state__configuration"):
        if tournament.state:
            tournament.engine_version = tournament.state.configuration.engine_version
        else:
            with suppress(UnknownEngine):
                tournament.engine_version = get_engine(tournament.engine_key).version
        tournament.save(update_fields=["engine_version"])


class Migration(migrations.Migration):
    dependencies = [("main", "0003_keep_one_queue_of_jobs")]

    operations = [
        migrations.AddField("tournament", "engine_version", models.PositiveIntegerField(default=1)),
        migrations.RunPython(pin_versions, migrations.RunPython.noop),
    ]
