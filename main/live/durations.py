"""Timers, from seconds in class to days for homework."""

from django.utils.translation import gettext_lazy as _

from engine.units import quantity

MINUTE, HOUR, DAY = 60, 3600, 86_400
UNITS = {1: _("seconds"), MINUTE: _("minutes"), HOUR: _("hours"), DAY: _("days")}
SHORTEST_TIMER, LONGEST_TIMER = 5, 14 * DAY
_UNIT_NAMES = {1: "seconds", MINUTE: "minutes", HOUR: "hours", DAY: "days"}


def in_largest_unit(seconds: int) -> tuple[int, int]:
    """A whole number, and the seconds in its unit."""
    unit = max(unit for unit in UNITS if seconds % unit == 0)
    return seconds // unit, unit


def in_words(seconds: int) -> str:
    count, unit = in_largest_unit(seconds)
    return quantity(count, _UNIT_NAMES[unit])


def extra_time(seconds: int) -> int:
    """What one press of the instructor's button adds to a timer of this length."""
    return next((more for more in (DAY, HOUR, 5 * MINUTE) if seconds >= 3 * more), 30)


def as_clock(seconds: int) -> str:
    """As static/live/poll.js writes it: 0:42, 12:05 or 23:59:30."""
    hours, minutes = seconds // HOUR, seconds % HOUR // MINUTE
    return (f"{hours}:{minutes:02}" if hours else str(minutes)) + f":{seconds % MINUTE:02}"
