"""Queries whose SQL is written once. For a row found by its key, writing the SQL costs more than running it."""

from collections.abc import Callable
from functools import cache
from inspect import signature
from typing import TypeVar

from django.db.models import BigIntegerField, Model, QuerySet

Row = TypeVar("Row", bound=Model)


def prepared(query: Callable[..., QuerySet[Row]]) -> Callable[..., list[Row]]:
    """The query's only values must be its arguments, which are whole numbers. It cannot use `select_related`."""

    @cache
    def written() -> tuple[type[Row], str, tuple[int, ...]]:
        # Each argument is given its own position, so the SQL's parameters come back as the positions to fill them from.
        queryset = query(*range(len(signature(query).parameters)))
        return queryset.model, *queryset.query.sql_with_params()

    def rows(*numbers: int) -> list[Row]:
        if max(map(abs, numbers)) > BigIntegerField.MAX_BIGINT:
            return []
        model, sql, positions = written()
        return list(model._default_manager.raw(sql, [numbers[position] for position in positions]))

    return rows
