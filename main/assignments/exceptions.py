"""Giving a section or a student other terms than the class has."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from main.assignments.times import keep_newer_times
from main.models import Assignment, CourseSection, TermException
from main.models.assignments import LONGEST_NOTE, MOST_ATTEMPTS, Terms
from main.naming import display_name
from main.people.enrolment import default_section
from main.web.edit_conflicts import ConflictCheck
from main.web.fields import MomentField
from main.web.moments import when

NO_EXCEPTION: dict[str, Any] = {
    "opens": None,
    "closes": None,
    "attempts": None,
    "is_left_out": None,
    "is_excused": False,
}
EXCUSED, LEFT_OUT, INCLUDED = "excused", "left_out", "included"


@dataclass(frozen=True)
class Recipient:
    """A section, or one of its students."""

    section: CourseSection
    student: User | None = None

    @property
    def key(self) -> str:
        return f"student-{self.student.pk}" if self.student else f"section-{self.section.pk}"

    @property
    def name(self) -> str:
        return display_name(self.student) if self.student else self.section.name

    @property
    def lookup(self) -> dict[str, Any]:
        """Finds its TermException."""
        return {"student": self.student} if self.student else {"section": self.section}


def change_exception(assignment: Assignment, recipient: Recipient, made_by: User, **changes: Any) -> None:
    """One that no longer changes anything is deleted. Call `assignment.update_games()` afterwards."""
    stored = TermException.objects.filter(assignment=assignment, **recipient.lookup).first()
    exception = stored or TermException(assignment=assignment, **recipient.lookup)
    if all(getattr(exception, name) == value for name, value in changes.items()):
        return
    for name, value in changes.items():
        setattr(exception, name, value)
    if any(getattr(exception, name) != nothing for name, nothing in NO_EXCEPTION.items()):
        exception.made_by = made_by
        exception.save()
    elif stored:
        stored.delete()


@transaction.atomic
def set_audience(assignment: Assignment, sections: Collection[CourseSection], made_by: User) -> None:
    """Leave out every other section. One that an upgrade left to a single section becomes the course's."""
    course = assignment.section.course
    assignment.section = default_section(course)
    for section in course.sections.all():
        change_exception(assignment, Recipient(section), made_by, is_left_out=None if section in sections else True)
    assignment.save(update_fields=["section"])


class ExceptionForm(ConflictCheck):
    closes = MomentField(closing=True, required=False, label=_("Closes"))
    attempts = forms.IntegerField(label=_("Attempts in all"), required=False, min_value=1, max_value=MOST_ATTEMPTS)
    part = forms.ChoiceField(label=_("Taking part"), required=False, widget=forms.RadioSelect)
    opens = MomentField(closing=False, required=False, label=_("Opens"))
    note = forms.CharField(
        label=_("Note"), required=False, max_length=LONGEST_NOTE, help_text=_("Only staff see it on these pages.")
    )

    def __init__(self, data: Any, assignment: Assignment, recipient: Recipient) -> None:
        self.assignment, self.recipient = assignment, recipient
        self.stored = assignment.exceptions.filter(**recipient.lookup).first()
        now = self.stored or TermException()
        initial = {name: getattr(now, name) for name in ("opens", "closes", "attempts", "note")}
        super().__init__(data, initial=initial | {"part": _part_of(now)})
        self.usual = self._usual_terms()
        self.fields["part"].choices = [  # type: ignore[attr-defined]
            ("", self._usual_part()),
            *([(INCLUDED, _("Takes part after all"))] if self.usual.is_left_out or now.is_left_out is False else []),
            (EXCUSED, _("Excused: may play, and needs no grade")),
            (LEFT_OUT, _("Left out: does not see it")),
        ]
        self.fields["closes"].help_text = _("Empty: %s.") % (
            when(self.usual.closes) if self.usual.closes else _("never")
        )
        self.fields["opens"].help_text = _("Empty: %s.") % (
            when(self.usual.opens) if self.usual.opens else _("at once")
        )
        self.fields["attempts"].help_text = _("Empty: %s.") % (self.usual.attempts or _("no limit"))
        if assignment.room_id:
            del self.fields["opens"], self.fields["attempts"]
        self.notes = keep_newer_times(self)

    def clean(self) -> None:
        if self.recipient.student:
            self._check_that_it_adds()
        opens, closes = (self.cleaned_data.get(name) or getattr(self.usual, name) for name in ("opens", "closes"))
        own = [name for name in ("closes", "opens") if self.cleaned_data.get(name)]
        if own and opens and closes and closes <= opens:
            self.add_error(own[0], _("It must close after it opens."))
        if not (self.errors or self.stored) and self.cleaned_data["note"] and self.changed_data == ["note"]:
            self.add_error("note", _("A note alone is no exception. Change one of the terms too."))

    @transaction.atomic
    def save_by(self, user: User) -> None:
        part = self.cleaned_data["part"]
        changes = {name: self.cleaned_data.get(name) for name in ("opens", "closes", "attempts", "note")}
        changes |= {"is_excused": part == EXCUSED, "is_left_out": {LEFT_OUT: True, INCLUDED: False}.get(part)}
        change_exception(self.assignment, self.recipient, user, **changes)
        self.assignment.update_games()

    def _usual_terms(self) -> Terms:
        """What the recipient has without an exception of its own."""
        table = self.assignment.terms_table()
        if not self.recipient.student:
            table.by_section.clear()
        return table.of(self.recipient.section.pk)

    def _usual_part(self) -> str:
        if self.usual.is_left_out and self.recipient.student:
            return gettext("Left out, as their section is")
        if self.usual.is_left_out:
            return gettext("Left out, as it is another section’s")
        return gettext("Excused, as their section is") if self.usual.is_excused else gettext("As usual")

    def _check_that_it_adds(self) -> None:
        """A student's exception never takes away, so one that tries would be saved to no effect."""
        usual = self.usual
        new = {name: self.cleaned_data.get(name) for name in self.changed_data}
        if closes := new.get("closes"):
            if not usual.closes:
                self.add_error("closes", _("They have no deadline, so there is none to extend."))
            elif closes <= usual.closes:
                self.add_error("closes", _("They have until %s already. Choose a later time.") % when(usual.closes))
        if opens := new.get("opens"):
            if not usual.opens:
                self.add_error("opens", _("It is open to them from the start already."))
            elif opens >= usual.opens:
                self.add_error("opens", _("It opens to them on %s. Choose an earlier time.") % when(usual.opens))
        if attempts := new.get("attempts"):
            if not usual.attempts:
                self.add_error("attempts", _("Their attempts have no limit already."))
            elif attempts <= usual.attempts:
                self.add_error("attempts", _("They have %d in all already. Give a larger number.") % usual.attempts)


def _part_of(exception: TermException) -> str:
    if exception.is_left_out:
        return LEFT_OUT
    return EXCUSED if exception.is_excused else INCLUDED if exception.is_left_out is False else ""
