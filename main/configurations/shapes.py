"""Comparing declarations, so that most changes can be judged without reading a State."""

from collections.abc import Iterator

from engine.variables import Variable
from main.configurations.type_information import value_range


def admits(wide: Variable, narrow: Variable) -> bool:
    """Whether every value of `narrow`, with all its parts, is a value of `wide`."""
    if wide.type != narrow.type or not covers(wide, narrow):
        return False
    if wide.listof and narrow.listof:
        return admits(wide.listof, narrow.listof)
    return not any(tightened(wide, narrow))


def tightened(new: Variable, old: Variable) -> Iterator[str]:
    """The attributes at which a value of the old dict might not be one of the new."""
    for name in new.attributes_by_name | old.attributes_by_name:
        now, before = new.attributes_by_name.get(name), old.attributes_by_name.get(name)
        if now and before:
            is_safe = now.optional >= before.optional and admits(now, before)
        else:
            is_safe = now is not None and now.optional
        if not is_safe:
            yield name


def covers(wide: Variable, narrow: Variable) -> bool:
    """As `admits`, for two of one type, without looking at their parts."""
    if narrow.choices:
        return all(wide.holds(narrow.accept(choice)) for choice in narrow.choices)
    if wide.choices:
        return False
    if wide.type in ("int", "float"):
        (lowest, highest), (low, high) = value_range(wide), value_range(narrow)
        return lowest <= low and high <= highest
    return wide.min_length <= narrow.min_length and narrow.longest <= wide.longest
