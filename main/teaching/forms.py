"""The forms with which faculty name a state, set the terms of an offering and write an event."""

import json
from typing import Any

from courseaffils.models import Course
from django import forms
from django.db import transaction
from django.utils import timezone
from django.utils.html import escape
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from engine import events
from main.configurations.rules import current_rules, events_of
from main.models import Assignment, Configuration, CourseSection, Game, UserInput
from main.models.assignments import LONGEST_BRIEFING
from main.models.games import LONGEST_DESCRIPTION
from main.naming import display_name
from main.presentation import advice_for, presenter_for
from main.teaching.deciders import DeciderRows
from main.teaching.decisions import DecisionSets
from main.web.edit_conflicts import ConflictCheck
from main.web.fields import NameField, TextArea, TextFileField

GAMES_TO_PREVIEW_ON = 30


class StateForm(forms.Form):
    name = NameField()
    description = TextArea(
        2, label=_("Description"), max_length=LONGEST_DESCRIPTION, required=False, help_text=_("Students see this.")
    )
    revision = forms.IntegerField(widget=forms.HiddenInput, min_value=0, max_value=2**31 - 1)


class StateImportForm(forms.Form):
    file = TextFileField(label=_("File"), help_text=_("JSON, exported from here or from Columbia’s MVSim. Up to 2 MB."))
    configuration = forms.ModelChoiceField(
        Configuration.objects.order_by("-is_default", "name"),
        label=_("Configuration"),
        required=False,
        empty_label=_("The default for the file’s game"),
    )


def _moment(label: Any, help_text: Any) -> forms.Field:
    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
    return forms.DateTimeField(label=label, help_text=help_text, required=False, widget=widget)


class OfferingForm(ConflictCheck, forms.ModelForm):
    """The terms of one offering, or of new ones for several sections at once."""

    sections: forms.Field = forms.ModelMultipleChoiceField(
        None, label=_("Sections"), widget=forms.CheckboxSelectMultiple
    )
    briefing = TextArea(
        4,
        label=_("Briefing"),
        max_length=LONGEST_BRIEFING,
        required=False,
        help_text=_("Students read it before they start, and beside the game. Without one they get the description."),
    )
    opens = _moment(_("Opens"), _("Empty: at once."))
    closes = _moment(_("Closes"), _("Empty: never. After it, games can be read but not played."))
    shared_luck = forms.TypedChoiceField(
        label=_("Luck"),
        choices=[(False, _("Each student has their own")), (True, _("The same for everybody"))],
        coerce=lambda value: str(value) == "True",
        widget=forms.RadioSelect,
        help_text=_(
            "With the same luck, scores compare fairly, but students can tell each other what is coming. "
            "Each further attempt, and each section, has new luck."
        ),
    )
    named_set = forms.TypedChoiceField(
        label=_("Set of decisions"),
        required=False,
        empty_value=None,
        help_text=_("Choose one that an admin has named, or tick your own below."),
    )
    decisions = forms.MultipleChoiceField(
        label=_("Decisions that students control"),
        widget=forms.CheckboxSelectMultiple,
        help_text=_("The others keep their defaults, and leave the students’ form."),
        error_messages={"required": _("Leave students at least one decision.")},
    )

    class Meta:
        model = Assignment
        fields = [
            "briefing",
            "is_visible",
            "opens",
            "closes",
            "attempts",
            "shared_luck",
            "luck_released",
            "shows_yardstick",
            "high_scores",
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
                "Afterwards these can show them what is coming, so wait until the graded games are over."
            ),
            "shows_yardstick": _(
                "When their game is over, students see what a good bot decided and scored under their luck. "
                "They can copy its decisions in a later attempt."
            ),
            "high_scores": _("Students see the best of their own section, and their own place."),
        }

    def __init__(self, data: Any, course: Course, offering: Assignment) -> None:
        super().__init__(data, instance=offering)
        self.sets = DecisionSets(offering.state.configuration)
        self.current = offering.user_input or self.sets.default
        self.fields["decisions"].choices = [  # type: ignore[attr-defined]
            (name, gettext(variable.caption)) for name, variable in self.sets.variables.items()
        ]
        self.first_ticks = list(self.sets.names_in[self.current])
        self.advice = advice_for(offering.state.configuration.engine)
        self.deciders = None
        if delegation := self.advice.delegation:
            # What a row keeps at its default stays ticked, so that changing the row alone gives it back.
            self.first_ticks += delegation.kept_at_default(offering.deciders)
            self.deciders = DeciderRows(self, offering, delegation)
            self.deciders.note_unticked(self.first_ticks)
            self.fields["decisions"].help_text = _(
                "The others leave the students’ form. A row above that has none ticked goes to: %s. "
                "Where it has some, the others keep their defaults."
            ) % escape(gettext(delegation.rule_name).lower())
        self.initial = {**self.initial, "decisions": self.first_ticks}
        if len(self.sets.named) > 1:
            self._offer_named_sets()
        else:
            del self.fields["named_set"]
        if offering.pk:
            del self.fields["sections"]
        else:
            sections: Any = self.fields["sections"]
            sections.queryset = CourseSection.objects.filter(course=course).exclude(offerings__state=offering.state)
            sections.label_from_instance = lambda section: section.name
            sections.error_messages["invalid_choice"] = _("One of these sections has gone, or offers it already.")
            self.initial["sections"] = sections.queryset

    def clean(self) -> None:
        opens, closes = self.cleaned_data.get("opens"), self.cleaned_data.get("closes")
        for field, moment in (("opens", opens), ("closes", closes)):
            if moment and abs(moment.year - timezone.now().year) > 100:
                self.add_error(field, _("Check the year."))
        if opens and closes and closes <= opens:
            self.add_error("closes", _("It must close after it opens."))
        # Without script, choosing a set leaves the ticks as they were.
        named, ticked = self._newly_named(), self.cleaned_data.get("decisions")
        if named and ticked and set(ticked) not in (set(self.sets.names_in[named]), set(self.first_ticks)):
            message = _("“%s” has other decisions than those ticked. Choose “Those ticked below”, or undo the ticks.")
            self.add_error("named_set", message % named.name)
        if self.deciders and ticked:
            self.deciders.check(self.sets.names_in[named] if named else ticked)

    @transaction.atomic
    def save_offerings(self) -> None:
        terms = {field: self.cleaned_data[field] for field in self.Meta.fields} | {"user_input": self._user_input()}
        terms["deciders"] = self.deciders.chosen if self.deciders else {}
        if self.instance.pk:
            self.instance.user_input, self.instance.deciders = terms["user_input"], terms["deciders"]
            self.instance.save()
        for section in self.cleaned_data.get("sections", ()):
            Assignment.objects.get_or_create(section=section, state=self.instance.state, defaults=terms)

    def _offer_named_sets(self) -> None:
        field: Any = self.fields["named_set"]
        named = {str(row.pk): row for row in self.sets.named}
        labels = {
            pk: _("%s (the default)") % gettext(row.name) if row.is_default else row.name for pk, row in named.items()
        }
        field.choices, field.coerce = [*labels.items(), ("", _("Those ticked below"))], named.get
        field.widget.attrs["data-sets"] = json.dumps({pk: self.sets.names_in[row] for pk, row in named.items()})
        self.initial = {**self.initial, "named_set": str(self.current.pk) if self.current in self.sets.named else ""}

    def _newly_named(self) -> UserInput | None:
        named: UserInput | None = self.cleaned_data.get("named_set")
        return None if named == self.current else named

    def _user_input(self) -> UserInput | None:
        """None stands for the Configuration's default, whichever that comes to be."""
        named, ticked = self._newly_named(), set(self.cleaned_data["decisions"])
        if self.deciders and (kept := self.deciders.delegation.kept_at_default(self.deciders.chosen)):
            named, ticked = None, set(self.sets.names_in[named] if named else ticked) - kept
        if not named and self.sets.holds_just(self.current, ticked):
            unchanged: UserInput | None = self.instance.user_input
            return unchanged
        chosen = named or self.sets.with_just(ticked)
        return None if chosen.is_default else chosen


class EventForm(ConflictCheck):
    name = NameField(events.LONGEST_NAME, help_text=_("The notice’s heading."))
    message = TextArea(3, label=_("Message"), help_text=_("Plain text, with values in braces: %s"))
    condition = TextArea(2, label=_("Condition"), help_text=_("When it appears: %s"))
    for_each = forms.CharField(
        label=_("Repeat for each"),
        required=False,
        help_text=_("Optional: a list, such as %s. Each entry is then called item."),
    )
    severity = forms.ChoiceField(
        label=_("Severity"),
        choices=zip(events.SEVERITIES, [_("Critical"), _("Warning"), _("Good news"), _("Note")], strict=True),
        initial="info",
    )
    scope = forms.ChoiceField(label=_("About"))
    enabled = forms.BooleanField(label=_("Switched on"), required=False, initial=True)
    game: forms.Field = forms.ModelChoiceField(
        None, label=_("Preview it on"), required=False, empty_label=_("A game that a bot plays now")
    )

    def __init__(self, data: Any, course: Course, configuration: Configuration, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        self.rules = current_rules(configuration)
        for name, example in presenter_for(self.rules.engine).event_examples._asdict().items():
            self.fields[name].help_text = str(self.fields[name].help_text) % escape(example)
        self.taken_names = events_of(configuration, course).keys() - {initial.get("name")}
        self.fields["scope"].choices = [(scope, gettext(scope)) for scope in self.rules.engine.event_scopes]  # type: ignore[attr-defined]
        played = Game.objects.filter(course=course, configuration=configuration, turn__gt=0).select_related("player")
        games: Any = self.fields["game"]
        games.queryset = played
        recent = list(played.order_by("-last_played", "-pk")[:GAMES_TO_PREVIEW_ON])
        games.choices = [
            *((game.pk, f"{display_name(game.player)}: {game.name}") for game in recent),
            ("", games.empty_label),
        ]
        games.initial = recent[0].pk if recent else ""

    def clean(self) -> None:
        """Compile the event, so that each of its faults shows at its field."""
        if self.cleaned_data.get("name") in self.taken_names:
            self.add_error("name", _("Another event has this name."))
        parts = ("name", "condition", "message", "severity", "scope", "for_each")
        event = events.Event(**{part: self.cleaned_data.get(part, "") for part in parts})
        try:
            self.compiled = events.CompiledEvent(event, self.rules.state_shape, self.rules.engine.event_scopes)
        except events.InvalidEvent as error:
            for field, message in error.faults.items():
                if field not in self.errors:
                    self.add_error(field, message)


class EventImportForm(forms.Form):
    file = TextFileField(
        label=_("File"),
        required=False,
        help_text=_(
            "CSV, exported from here or from Columbia’s MVSim. An event replaces any of the same name. "
            "One that has no row stays as it is."
        ),
    )
    # The good rows of a file that also had bad ones, waiting for faculty to accept them.
    good_rows = forms.CharField(widget=forms.HiddenInput, required=False, strip=False)

    def clean(self) -> None:
        if not self.errors and not (self.cleaned_data["file"] or self.cleaned_data["good_rows"]):
            self.add_error("file", _("Choose a file."))
