"""The form with which faculty set an assignment, or change its terms."""

from typing import Any

from courseaffils.models import Course
from django import forms
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from main import access
from main.access import with_terms
from main.assignments.decision_form import DecisionsForm
from main.assignments.exceptions import set_audience
from main.assignments.times import keep_newer_times
from main.models import Assignment, CourseSection, State
from main.models.assignments import LONGEST_BRIEFING
from main.models.games import LONGEST_GAME_NAME
from main.naming import is_visible, name_key
from main.web.edit_conflicts import ConflictCheck
from main.web.fields import MomentField, TextArea

MOST_ARMS = 6
MOST_ASSIGNMENTS = 300
FOR_A_ROOM = ("opened_with", "title", "briefing", "is_visible", "closes", "audience", "sections")
"""A room has settings of its own for the rest."""


def is_full(course: Course) -> bool:
    return Assignment.objects.of(course).count() >= MOST_ASSIGNMENTS


def too_many_assignments() -> str:
    return _("A course keeps at most %d assignments. Delete one first.") % MOST_ASSIGNMENTS


class AssignmentForm(ConflictCheck, DecisionsForm, forms.ModelForm):  # type: ignore[type-arg]
    title = forms.CharField(label=_("Title"), max_length=LONGEST_GAME_NAME, required=False)
    briefing = TextArea(
        6,
        label=_("Briefing"),
        max_length=LONGEST_BRIEFING,
        required=False,
        help_text=_(
            "Students read it before they start, and beside the game. It takes Markdown: <code>**bold**</code>, "
            "<code>#&nbsp;Heading</code>, <code>-&nbsp;list</code>, <code>[words](https://…)</code>. "
            "Without one they get the starting state’s description."
        ),
    )
    opens = MomentField(closing=False, required=False, label=_("Opens"), help_text=_("Empty: at once."))
    closes = MomentField(
        closing=True, required=False, label=_("Closes"), help_text=_("Empty: never. After it, games can only be read.")
    )
    audience = forms.ChoiceField(
        label=_("Who gets it"),
        choices=[("all", _("The whole course")), ("some", _("Only some sections"))],
        widget=forms.RadioSelect,
        required=False,
    )
    sections: Any = forms.ModelMultipleChoiceField(
        None,
        label=_("Sections"),
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text=_("A section that is added later gets it too, until you untick it here."),
        error_messages={
            "invalid_choice": _("One of these sections has been deleted. Check the others, and save again.")
        },
    )
    arms: Any = forms.ModelMultipleChoiceField(
        None,
        label=_("Further starting states"),
        widget=forms.CheckboxSelectMultiple,
        required=False,
        error_messages={"invalid_choice": _("One of these starting states has been deleted, or is of another game.")},
    )
    shared_luck = forms.TypedChoiceField(
        label=_("Luck"),
        choices=[(False, _("Each student has their own")), (True, _("The same for everybody"))],
        coerce=lambda value: str(value) == "True",
        widget=forms.RadioSelect,
        help_text=_(
            "With the same luck, in every section, scores compare fairly, but students can tell each other what is "
            "coming. Each further attempt has new luck."
        ),
    )

    class Meta:
        model = Assignment
        fields = [
            *("title", "briefing", "is_visible", "opens", "closes", "attempts"),
            *("shared_luck", "luck_released", "shows_yardstick", "high_scores"),
        ]
        widgets = {"high_scores": forms.RadioSelect}
        labels = {
            "is_visible": _("Students can see it"),
            "attempts": _("Attempts"),
            "luck_released": _("Release the luck"),
            "shows_yardstick": _("Show a yardstick in the debrief"),
            "high_scores": _("High scores"),
        }
        help_texts = {
            "attempts": _("For each student. Empty: no limit."),
            "luck_released": _(
                "Until you do, a student’s what-if and yardstick stop at the last turn that they have played. "
                "Afterwards these can show them what is coming, so wait until the graded games are over. "
                "Someone with an extension waits until it ends, and with the same luck so does everybody."
            ),
            "shows_yardstick": _(
                "When their game is over, students see what a good bot decided and scored under their luck. "
                "They can copy its decisions in a later attempt."
            ),
            "high_scores": _("Students see the best of their own section, and their own place."),
        }

    def __init__(self, data: Any, course: Course, assignment: Assignment) -> None:
        super().__init__(data, instance=assignment)
        self.course, self.name_before, self.is_new = course, assignment.name, not assignment.pk
        self.twin: Assignment | None = None
        """The assignment that this same form has made already."""
        self.is_played = bool(assignment.pk) and assignment.counted_games().exists()
        self._offer_sections()
        if assignment.room_id:
            self.fields = {name: field for name, field in self.fields.items() if name in FOR_A_ROOM}
            self.fields["closes"].help_text = _("For reflections. Empty: never.")
        else:
            self._offer_arms()
            self.offer_decisions()
        self.fields["title"].widget.attrs["placeholder"] = _("Such as Week 3") if self.is_new else assignment.state.name
        if self.is_bound and "title" not in self.data:
            # The released form had neither, so a post of it leaves them as they are.
            self.fields = {name: field for name, field in self.fields.items() if name not in ("title", "arms")}
        self.notes = keep_newer_times(self)

    def has_faults_in(self, *prefixes: str) -> bool:
        return any(name.startswith(prefixes) for name in self.errors)

    def clean_title(self) -> str:
        title = " ".join(self.cleaned_data["title"].split())
        if title and not is_visible(title):
            raise forms.ValidationError(_("A title needs something visible in it."))
        return title

    def clean_arms(self) -> set[State]:
        arms = set(self.cleaned_data["arms"])
        if self.is_played and {arm.pk for arm in arms} != set(self.initial["arms"]):
            raise forms.ValidationError(
                _("Students have been dealt their starting states, so these must stay as they were.")
            )
        if len(arms) >= MOST_ARMS:
            raise forms.ValidationError(_("Tick at most %d.") % (MOST_ARMS - 1))
        return arms

    def clean(self) -> None:
        opens, closes = self.cleaned_data.get("opens"), self.cleaned_data.get("closes")
        if opens and closes and closes <= opens:
            self.add_error("closes", _("It must close after it opens."))
        if self._audience() == set() and "sections" not in self.errors:
            self.add_error("sections", _("Tick at least one section, or choose the whole course."))
        if "decisions" in self.fields:
            self.check_decisions()
        if arms := self.cleaned_data.get("arms"):
            self._check_that_arms_stay_hidden([self.instance.state, *arms])
        if not self.errors:
            self._check_against_others()

    @transaction.atomic
    def save_by(self, user: User) -> Assignment:
        if self.twin:
            return self.twin
        assignment, changed = self.instance, [name for name in self.Meta.fields if name in self.fields]
        if "decisions" in self.fields:
            assignment.user_input, assignment.deciders = self.chosen_user_input(), self.chosen_deciders
            changed += ["user_input", "deciders"]
        assignment.save(update_fields=changed if assignment.pk else None)
        if "arms" in self.fields:
            assignment.other_states.set(self.cleaned_data["arms"])
        if (audience := self._audience()) and audience != self.audience_before:
            set_audience(assignment, audience, user)
        return assignment

    def _offer_sections(self) -> None:
        field: Any = self.fields["sections"]
        field.queryset = CourseSection.objects.filter(course=self.course)
        field.label_from_instance = lambda one: (
            _("%s (those in no other section)") % one.name if one.is_default else one.name
        )
        self.all_sections = set(field.queryset)
        self.audience_before = self.all_sections if self.is_new else self._audience_of(self.instance)
        is_for_all = self.audience_before == self.all_sections
        sections = [] if is_for_all else [one.pk for one in self.audience_before]
        self.initial = {**self.initial, "audience": "all" if is_for_all else "some", "sections": sections}

    def _offer_arms(self) -> None:
        state, field = self.instance.state, self.fields["arms"]
        others = access.course_states(self.course).filter(configuration=state.configuration).exclude(pk=state.pk)
        field.queryset = others.defer("data")  # type: ignore[attr-defined]
        self.initial = {**self.initial, "arms": [arm.pk for arm in self.instance.arms[1:]]}

    def _audience_of(self, assignment: Assignment) -> set[CourseSection]:
        table = assignment.terms_table()
        return {one for one in self.all_sections if not table.of(one.pk).is_left_out}

    def _audience(self) -> set[CourseSection] | None:
        """None leaves it as it is."""
        chosen, ticked = self.cleaned_data.get("audience"), set(self.cleaned_data.get("sections", ()))
        if chosen:
            return self.all_sections if chosen == "all" else ticked
        if not self.is_new:
            return None
        # The released form had only the ticks. Its default section is called Everyone, and is taken at its word.
        return ticked if any(not one.is_default for one in ticked) else self.all_sections

    def _check_that_arms_stay_hidden(self, arms: list[State]) -> None:
        names = {"", *(name_key(arm.name) for arm in arms)}
        if "title" in self.cleaned_data and name_key(self.cleaned_data["title"]) in names:
            self.add_error("title", _("Give it a title of its own, as students must not learn their starting state."))
        if self.cleaned_data.get("briefing") == "":
            self.add_error("briefing", _("Write one that suits every arm. A state’s description would give it away."))

    def _check_against_others(self) -> None:
        others = list(with_terms(self.course).exclude(pk=self.instance.pk))
        if self.is_new:
            self.twin = next((one for one in others if self._would_make(one)), None)
            if self.twin:
                return
            if is_full(self.course):
                self.add_error(None, too_many_assignments())
        name = self.cleaned_data.get("title") or self.instance.state.name
        is_new_name = "title" in self.fields and (self.is_new or name != self.name_before)
        if is_new_name and name_key(name) in {name_key(one.name) for one in others}:
            self.add_error("title", _("This course has “%s” already. Give this one a title of its own.") % name)

    def _would_make(self, other: Assignment) -> bool:
        return (
            (other.state_id, other.room_id) == (self.instance.state_id, None)
            and all(getattr(other, name) == self.cleaned_data.get(name, "") for name in self.Meta.fields)
            and set(other.arms[1:]) == self.cleaned_data.get("arms", set())
            and self._audience_of(other) == self._audience()
            and self.decides_like(other)
        )
