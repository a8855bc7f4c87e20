"""Arranges a report's notices for reading."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from engine.events import Notice


class NoticeGroup(NamedTuple):
    name: str
    severity: str
    scope: str
    messages: list[str]


def grouped(notices: Iterable[Notice]) -> list[NoticeGroup]:
    """An event that repeated for several people or items becomes one notice with several lines."""
    return [
        NoticeGroup(*heading, messages=[notice["message"] for notice in repeats])
        for heading, repeats in groupby(notices, lambda notice: (notice["name"], notice["severity"], notice["scope"]))
    ]
