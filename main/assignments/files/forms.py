"""Choosing an assignment's file, and then what to do with it."""

import hashlib
from typing import Any

from courseaffils.models import Course
from django import forms
from django.conf import settings
from django.core import signing
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from engine.files import UnreadableFile
from main.access import with_terms
from main.assignments.files.importing import Choices, event_changes
from main.assignments.files.reading import AssignmentFile
from main.models import Assignment
from main.models.games import LONGEST_GAME_NAME
from main.naming import is_visible, name_key, unused_name
from main.web.fields import MomentField, NameField, TextFileField

_SALT = "assignment file"
ROOM_FOR_OTHER_FIELDS = 10_000


def packed(text: str) -> str:
    """The file as the preview's form carries it. It is compressed, as a form may hold less than an upload."""
    value = signing.dumps(text, salt=_SALT, compress=True)
    if len(value) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE - ROOM_FOR_OTHER_FIELDS:
        raise UnreadableFile(str(_("It is too large to import. Export it again with fewer or shorter events.")))
    return value


def unpacked(value: str) -> str:
    try:
        return str(signing.loads(value, salt=_SALT))
    except signing.BadSignature:
        raise UnreadableFile(str(_("The file did not come back whole. Choose it again."))) from None


class UploadForm(forms.Form):
    file = TextFileField(
        label=_("File"), help_text=_("JSON, exported from an assignment on any MVSim site. Up to 2 MB.")
    )


class ImportForm(forms.Form):
    title = NameField(LONGEST_GAME_NAME)
    opens = MomentField(closing=False, required=False, label=_("Opens"), help_text=_("Empty: at once."))
    closes = MomentField(closing=True, required=False, label=_("Closes"), help_text=_("Empty: never."))
    is_visible = forms.BooleanField(label=_("Students can see it"), required=False)
    events = forms.ChoiceField(
        label=_("Where the events differ"),
        choices=[("file", _("Use the file’s")), ("course", _("Keep this course’s"))],
        widget=forms.RadioSelect,
    )
    # The course's newest assignment when the preview was made, and the events that the page has told of.
    newest_seen = forms.IntegerField(widget=forms.HiddenInput, required=False)
    shown = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, data: Any, course: Course, file: AssignmentFile) -> None:
        super().__init__(data)
        self.file, self.others, self.changes = file, list(with_terms(course)), event_changes(file, course)
        self.twin: Assignment | None = None
        """The assignment that this same form has made already."""
        self.fields["title"].label = _("Title")
        # Arms must not lend the assignment their name, which would tell students theirs.
        self.arms = [one.name for one in file.states] if len(file.states) > 1 else []
        taken = [one.name for one in self.others] + self.arms
        wanted = next(filter(is_visible, (file.title, file.states[0].name, str(_("Imported assignment")))))
        self.is_title_taken = name_key(wanted) in map(name_key, taken)
        self.free_title = unused_name(wanted, taken)
        last = file.terms["closes"] or file.terms["opens"]
        self.has_passed = bool(last and last <= timezone.now())
        self.initial = {
            "title": self.free_title,
            "events": "course" if self.changes.own else "file",
            "newest_seen": max((one.pk for one in self.others), default=0),
            **{name: None if self.has_passed else file.terms[name] for name in ("opens", "closes")},
        }
        if not self.changes.differing:
            del self.fields["events"]
        if file.room is not None:
            del self.fields["opens"]
            self.fields["closes"].help_text = _("For reflections. Empty: never.")

    @property
    def events_digest(self) -> str:
        return hashlib.sha256(repr(self.changes).encode()).hexdigest()[:16]

    def clean_title(self) -> str:
        return " ".join(self.cleaned_data["title"].split())

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("opens") and given.get("closes") and given["closes"] <= given["opens"]:
            self.add_error("closes", _("It must close after it opens."))
        if "title" in given:
            self._check_title(given["title"], given.get("newest_seen"))
        if given.get("shown") != self.events_digest:
            self.add_error(None, _("The course’s events have changed since you chose the file. Check them again."))

    def _check_title(self, title: str, newest_seen: int | None) -> None:
        if other := next((one for one in self.others if name_key(one.name) == name_key(title)), None):
            is_newer = newest_seen is not None and other.pk > newest_seen
            self.twin = other if is_newer and self._would_make(other) else None
            self.add_error("title", _("This course has “%s” already. Give this one a title of its own.") % title)
        elif name_key(title) in map(name_key, self.arms):
            self.add_error("title", _("Give it a title of its own, as students must not learn their starting state."))

    def _would_make(self, other: Assignment) -> bool:
        file, given = self.file, self.cleaned_data
        return (other.briefing.split(), other.rule, other.state.data, other.opens, other.closes, other.is_visible) == (
            *(file.briefing.split(), file.rule, file.states[0].state),
            *(given.get("opens"), given.get("closes"), given["is_visible"]),
        )

    def choices(self) -> Choices:
        given = self.cleaned_data
        times = given.get("opens"), given["closes"]
        return Choices(given["title"], *times, given["is_visible"], replaces_events=given.get("events") == "file")
