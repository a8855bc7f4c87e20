"""The form with which faculty copy their course."""

from datetime import UTC, date, datetime, timedelta
from typing import Any, NamedTuple

from courseaffils.models import Course
from django import forms
from django.contrib.auth.models import User
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from main.courses.dates import Shift, dated_in, term_start
from main.models.courses import courses_taught_by
from main.naming import display_name, name_key
from main.people.faculty import teachers_of
from main.web.fields import NameField
from main.web.moments import FIRST_YEAR, LAST_YEAR
from main.web.zones import in_words

LONGEST_TITLE = 200
_ABOUT_DATES = ("old_start", "new_start", "keeps", "keeps_clock")


class DayField(forms.DateField):
    default_error_messages = {
        "required": _("Give a date."),
        "invalid": _("That is not a date. Write it as year-month-day, such as 2030-01-31."),
    }
    default_validators = [
        MinValueValidator(date(FIRST_YEAR, 1, 1), _("Check the year.")),
        MaxValueValidator(date(LAST_YEAR, 12, 31), _("Check the year.")),
    ]

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"), input_formats=["%Y-%m-%d"], **kwargs)


class Move(NamedTuple):
    """What one date becomes."""

    name: str
    is_closing: bool
    old: datetime
    new: datetime
    warning: str


class CopyForm(forms.Form):
    title = NameField(LONGEST_TITLE)
    old_start = DayField(label=_("This course’s term began"), help_text=_("Guessed from its first date or game."))
    new_start = DayField(label=_("The new term starts"))
    keeps = forms.ChoiceField(
        label=_("Each date keeps"),
        choices=[("weekday", _("Its day of the week")), ("distance", _("Its number of days after the start of term"))],
        initial="weekday",
        widget=forms.RadioSelect,
    )
    keeps_clock = forms.BooleanField(required=False, initial=True)
    colleagues: Any = forms.ModelMultipleChoiceField(
        None,
        label=_("Invite to teach it with you"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"invalid_choice": _("One of those ticked no longer teaches this course. Check the others.")},
    )
    # The teacher's newest course when the form was opened, and the shift that the page has shown.
    newest_seen = forms.IntegerField(widget=forms.HiddenInput, required=False)
    shown = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, data: Any, course: Course, teacher: User) -> None:
        super().__init__(data)
        self.taught, self.dated = courses_taught_by(teacher), dated_in(course)
        self.twin: Course | None = None
        """The copy that this same form has made already."""
        self.shift = Shift(0, UTC)
        self.fields["title"].label = _("Name of the new course")
        label = _("Keep each time of day, in %s time, when daylight saving begins or ends")
        self.fields["keeps_clock"].label = label % in_words(timezone.get_current_timezone_name())
        colleagues: Any = self.fields["colleagues"]
        colleagues.queryset = teachers_of(course).filter(is_active=True).exclude(pk=teacher.pk).order_by("pk")
        colleagues.label_from_instance = display_name
        self.initial = {
            "title": course.title,
            "old_start": term_start(course),
            "colleagues": list(colleagues.queryset),
            "newest_seen": self.taught.aggregate(newest=Max("pk"))["newest"],
        }
        if not self.dated:
            self.fields = {name: field for name, field in self.fields.items() if name not in _ABOUT_DATES}

    def clean_title(self) -> str:
        return " ".join(self.cleaned_data["title"].split())

    def clean(self) -> None:
        given = self.cleaned_data
        if "title" in given:
            self._check_title(given["title"], given.get("newest_seen"))
        if given.keys() >= set(_ABOUT_DATES):
            zone = timezone.get_current_timezone() if given["keeps_clock"] else UTC
            self.shift = Shift.between(given["old_start"], given["new_start"], given["keeps"] == "weekday", zone)
            moments = (moment for one in self.dated for moment in one.times if moment)
            if not all(FIRST_YEAR <= (one + timedelta(self.shift.days)).year <= LAST_YEAR for one in moments):
                self.add_error("new_start", _("Check the years of both starts."))

    def _check_title(self, title: str, newest_seen: int | None) -> None:
        for other in self.taught.filter(archive=None):
            if name_key(other.title) == name_key(title):
                self.twin = other if other.pk > (newest_seen or other.pk) else None
                self.add_error("title", _("You teach “%s” already. Add the term to the name.") % other.title)
                return

    @property
    def shift_as_text(self) -> str:
        return f"{self.shift.days} {self.shift.zone}"

    def has_shown_its_dates(self) -> bool:
        return not self.dated or self.cleaned_data["shown"] == self.shift_as_text

    def moves(self) -> list[Move]:
        return [
            Move(one.name, is_closing, timezone.localtime(old), timezone.localtime(new), self._warning(new, is_closing))
            for one in self.dated
            for is_closing, old, new in zip((False, True), one.times, self.shift.moved(*one.times), strict=True)
            if old and new
        ]

    def _warning(self, moment: datetime, is_closing: bool) -> str:
        if is_closing and moment <= timezone.now():
            return str(_("has passed"))
        return str(_("before the term")) if timezone.localdate(moment) < self.cleaned_data["new_start"] else ""
