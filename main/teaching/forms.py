"""The forms with which faculty name a state and write an event."""

from typing import Any

from courseaffils.models import Course
from django import forms
from django.utils.html import escape
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from engine import events
from main.configurations.rules import current_rules, events_of
from main.models import Configuration, Game
from main.models.games import LONGEST_DESCRIPTION
from main.naming import display_name
from main.presentation import presenter_for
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
