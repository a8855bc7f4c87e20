"""Moments as people read and type them, in their own time zone."""

import re
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any, NamedTuple

from django import forms
from django.forms.utils import flatatt
from django.utils import dateparse, formats, timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.timesince import timeuntil
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from main.web.zones import in_words, zone_named

FIRST_YEAR, LAST_YEAR = 2000, 2999


def when(moment: datetime, left: bool = False) -> str:
    """Such as "7 Jan 2027, 23:59 EST". With `left`, a moment still to come is followed by "(2 days, 3 hours left)"."""
    local = timezone.localtime(moment)
    # Many zones have no letters, and call themselves "+04".
    zone = re.sub(r"^(?=[-+])", "UTC", local.tzname() or "")
    text = f"{formats.date_format(local, 'j M Y, H:i')} {zone}"
    return f"{text} ({remaining})" if left and (remaining := time_left(moment)) else text


def time_left(moment: datetime) -> str:
    """Empty once the moment has passed."""
    now, moment = timezone.now(), moment.astimezone(UTC)
    if moment <= now:
        return ""
    if moment - now < timedelta(minutes=1):
        return gettext("less than a minute left")
    return gettext("%(time)s left") % {"time": timeuntil(moment, now)}


class Typed(NamedTuple):
    """What a MomentField's inputs hold."""

    date: str
    time: str
    zone: str
    # The exact moment that the inputs opened with. They cannot show seconds, or which of a repeated hour is meant.
    was: str = ""

    @classmethod
    def of(cls, moment: datetime | None, zone: tzinfo) -> "Typed":
        if moment is None:
            return cls("", "", str(zone))
        local = moment.astimezone(zone)
        return cls(local.date().isoformat(), f"{local:%H:%M}", str(zone), local.isoformat())


class MomentInput(forms.Widget):
    """Inputs NAME_date and NAME_time, with the zone that they were opened in."""

    use_fieldset = True

    def __init__(self, time_if_empty: time) -> None:
        super().__init__()
        self.time_if_empty = time_if_empty

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Typed:
        if whole := str(data.get(name) or "").strip():
            return _from_one_value(whole)
        day, hour, zone, was = (str(data.get(f"{name}_{part}") or "").strip() for part in Typed._fields)
        return Typed(day, hour, zone or timezone.get_current_timezone_name(), was)

    def value_omitted_from_data(self, data: Any, files: Any, name: str) -> bool:
        return not any(key in data for key in (name, f"{name}_date", f"{name}_time"))

    def id_for_label(self, id_: str) -> str:
        return id_ and f"{id_}_date"

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        typed = value if isinstance(value, Typed) else Typed.of(value, timezone.get_current_timezone())
        if not zone_named(typed.zone):
            typed = typed._replace(zone=timezone.get_current_timezone_name())
        shared = self.build_attrs(self.attrs, attrs) | {"class": "form-control"}
        stem = shared.pop("id", f"id_{name}")
        note = gettext("%(zone)s time. A date alone means %(time)s.")
        return format_html(
            '<div class="moment">'
            '<input type="date" name="{name}_date" id="{stem}_date" value="{date}"{date_attrs}>'
            '<input type="time" name="{name}_time" id="{stem}_time" value="{time}"{time_attrs}>'
            '<input type="hidden" name="{name}_zone" value="{zone}">'
            '<input type="hidden" name="{name}_was" value="{was}">'
            '</div><div class="hint">{note}</div>',
            name=name,
            stem=stem,
            **typed._asdict(),
            date_attrs=flatatt(shared | {"aria-label": gettext("Date"), "max": f"{LAST_YEAR}-12-31"}),
            time_attrs=flatatt(shared | {"aria-label": gettext("Time"), "required": False}),
            note=note % {"zone": in_words(typed.zone), "time": f"{self.time_if_empty:%H:%M}"},
        )


def _from_one_value(text: str) -> Typed:
    """The released forms had one input, on the site's clock unless it gives an offset."""
    site = timezone.get_default_timezone()
    day, _separator, hour = text.replace(" ", "T", 1).partition("T")
    try:
        moment = dateparse.parse_datetime(text) if hour else None
        return Typed.of(moment, site) if moment and moment.tzinfo else Typed(day, hour, str(site))
    except (OverflowError, ValueError):
        return Typed(day, hour, str(site))


class MomentField(forms.Field):
    """A date and a time. A date alone means 23:59 if the moment is `closing`, and otherwise 00:00."""

    default_error_messages = {
        "required": _("Give a date."),
        "no_date": _("There is a time but no date. Give a date too, or clear the time."),
        "date": _("That is not a date. Write it as year-month-day, such as 2030-01-31."),
        "time": _("That is not a time. Write it on the 24-hour clock, such as 17:30."),
        "year": _("Check the year."),
        "zone": _("The form’s time zone is unknown. Check the time against the zone shown here, and save again."),
        "skipped": _("There is no %(time)s on that day in %(zone)s time, as the clocks go forward. Choose another."),
    }

    def __init__(self, *, closing: bool, **kwargs: Any) -> None:
        self.closing = closing
        self.time_if_empty = time(23, 59) if closing else time(0, 0)
        super().__init__(widget=MomentInput(self.time_if_empty), **kwargs)

    def to_python(self, value: Any) -> datetime | None:
        if not isinstance(value, Typed):  # A disabled field is given its initial value.
            return value or None
        if not value.date:
            if value.time:
                raise self._fault("no_date")
            return None
        if not (zone := zone_named(value.zone)):
            raise self._fault("zone")
        if untouched := _untouched(value, zone):
            return untouched
        wall = datetime.combine(self._date(value.date), self._time(value.time))
        # Where the clocks change there are two readings. The wider one is meant: the later close, the earlier opening.
        readings = sorted(wall.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))
        if readings[0].astimezone(zone).replace(tzinfo=None) == wall:
            return readings[self.closing]
        if value.time:
            raise self._fault("skipped", time=f"{wall:%H:%M}", zone=in_words(value.zone))
        # The clocks skip the day's first or last minute, so the nearest one within the day is meant.
        return readings[not self.closing]

    def has_changed(self, initial: Any, data: Any) -> bool:
        try:
            return not self.disabled and self.to_python(data) != (initial and initial.astimezone(UTC))
        except forms.ValidationError:
            return True

    def _date(self, text: str) -> date:
        try:
            day = date.fromisoformat(text)
        except ValueError:
            raise self._fault("date") from None
        if not FIRST_YEAR <= day.year <= LAST_YEAR:
            raise self._fault("year")
        return day

    def _time(self, text: str) -> time:
        if not text:
            return self.time_if_empty
        if not (parts := re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:\.\d+)?)?", text, re.ASCII)):
            raise self._fault("time")
        return time(int(parts[1]), int(parts[2]), int(parts[3] or 0))

    def _fault(self, code: str, **params: str) -> forms.ValidationError:
        return forms.ValidationError(self.error_messages[code], code, params)


def _untouched(typed: Typed, zone: tzinfo) -> datetime | None:
    try:
        was = datetime.fromisoformat(typed.was)
    except ValueError:
        return None
    is_usable = was.tzinfo and FIRST_YEAR <= was.year <= LAST_YEAR
    return was.astimezone(UTC) if is_usable and Typed.of(was, zone)[:2] == typed[:2] else None
