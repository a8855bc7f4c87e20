"""Queries that are compiled once. For a row found by its key, compiling costs several times what running does."""

from collections.abc import Callable, Sequence
from functools import cached_property
from inspect import signature
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import BigIntegerField, Model, QuerySet

Row = TypeVar("Row", bound=Model)


class Prepared(Generic[Row]):
    """Decorates a function that makes a query, and gives that query's rows.

    The query's only values must be the function's arguments, which are whole numbers. It cannot use `select_related`.
    """

    def __init__(self, query: Callable[..., QuerySet[Row]]) -> None:
        self._query = query

    def __call__(self, *numbers: int) -> list[Row]:
        if max(map(abs, numbers)) > BigIntegerField.MAX_BIGINT:
            return []
        return self._compiled.run(numbers)

    @cached_property
    def _compiled(self) -> "_Compiled[Row]":
        # Each argument is given its own position, so the SQL's parameters are the positions to fill them from.
        return _Compiled(self._query(*range(len(signature(self._query).parameters))))


class _Compiled(Generic[Row]):
    def __init__(self, queryset: QuerySet[Row]) -> None:
        self.model = queryset.model
        self.compiler: Any = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.positions = self.compiler.as_sql()
        columns = [column for column, _sql, _alias in self.compiler.select]
        self.converters = self.compiler.get_converters(columns)
        self.fields = [columns[index].target.attname for index in self.compiler.klass_info["select_fields"]]

    def run(self, numbers: Sequence[int]) -> list[Row]:
        with connection.cursor() as cursor:
            cursor.execute(self.sql, [numbers[position] for position in self.positions])
            rows = cursor.fetchall()
        return [self._instance(row) for row in self.compiler.apply_converters(rows, self.converters)]

    def _instance(self, row: Sequence[Any]) -> Row:
        instance = self.model.from_db(DEFAULT_DB_ALIAS, self.fields, row[: len(self.fields)])
        vars(instance).update({name: row[index] for name, index in self.compiler.annotation_col_map.items()})
        return instance
