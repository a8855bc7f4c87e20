"""A room's settings, and its tables as the instructor arranges them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django import forms
from django.utils.html import escape
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from engine.faults import Faults
from engine.variables import Variable
from main.access import Staff
from main.configurations.rules import rules_of
from main.configurations.schemas import InvalidData
from main.live.durations import LONGEST_TIMER, SHORTEST_TIMER, UNITS, in_largest_unit, in_words
from main.live.switches import in_force, label_of, switches_of, value_in_words
from main.matches.record import holds_plans
from main.models import Attendee, Room
from main.models.assignments import LONGEST_BRIEFING
from main.naming import display_name
from main.presentation import advice_for, presenter_for
from main.presentation.delegation import DEFAULT, FIELD_PREFIX, RULE, STUDENTS
from main.presentation.places import bot_title
from main.web.edit_conflicts import ConflictCheck
from main.web.fields import NameField, TextArea

SWITCH_PREFIX = "switch_"
HIGHEST_TABLE = 5000
WHOLE_COURSE = "all"


def audiences(staff: Staff) -> dict[str, str]:
    """Whom they can open a room for, by WHOLE_COURSE or a section's id. The first is the usual one."""
    sections = {str(section.pk): section.name for section in staff.sections()}
    if staff.section_ids is not None:
        return sections
    return {WHOLE_COURSE: gettext("The whole course")} | (sections if len(sections) > 1 else {})


def section_id_of(audience: str) -> int | None:
    return None if audience == WHOLE_COURSE else int(audience)


class RulesForm(ConflictCheck):
    """What can change at any time."""

    pacing = forms.ChoiceField(label=_("A round closes"), choices=Room.Pacing.choices, widget=forms.RadioSelect)
    timer = forms.IntegerField(label=_("Timer"), required=False, min_value=1)
    timer_unit = forms.TypedChoiceField(label=_("Unit"), choices=UNITS.items(), coerce=int)
    has_chat = forms.BooleanField(
        label=_("Table chat"), required=False, help_text=_("Students are told that you can read it.")
    )

    def __init__(self, data: Any, room: Room) -> None:
        timer, unit = in_largest_unit(room.seconds) if room.seconds else (None, 1)
        initial = {"pacing": room.pacing, "timer": timer, "timer_unit": unit, "has_chat": room.has_chat}
        super().__init__(data, initial=initial)
        self.room, self.rules = room, rules_of(room.rulebook_id)
        self.engine = self.rules.engine
        self.sizes = list(self.engine.table_sizes(room.start))
        if not holds_plans(self.engine, room.table_size):
            del self.fields["pacing"]
            self.fields["timer"].label = _("Timer for a whole turn")
        self.largest_table = max(self.sizes) if room.status == Room.Status.LOBBY else room.table_size
        if self.largest_table == 1:
            del self.fields["has_chat"]
        self.switches, self.in_force = switches_of(room, self.largest_table), in_force(room)
        for variable in self.switches:
            self._add(SWITCH_PREFIX + variable.name, self._field_for(variable), self.in_force[variable.name])

    def _add(self, name: str, field: forms.Field, initial: Any) -> None:
        self.fields[name], self.initial = field, {**self.initial, name: initial}

    def _field_for(self, variable: Variable) -> forms.Field:
        hint = escape(gettext(variable.description)) if variable.description else ""
        words: dict[str, Any] = {"label": label_of(variable), "help_text": hint}
        if variable.type == "bool":
            return forms.BooleanField(required=False, **words)
        if variable.choices:
            values = variable.choices
            labels = [(one, value_in_words(self.engine, variable, one)) for one in values]
            return forms.TypedChoiceField(choices=labels, coerce={str(one): one for one in values}.get, **words)
        kinds = {"int": forms.IntegerField, "float": forms.FloatField, "str": forms.CharField}
        field: forms.Field = kinds.get(variable.type, forms.JSONField)(**words)
        return field

    def rows(self, prefix: str) -> Iterator[forms.BoundField]:
        return (bound for bound in self if bound.name.startswith(prefix))

    def clean(self) -> None:
        self._clean_timer()
        for variable in self.switches:
            if (name := SWITCH_PREFIX + variable.name) in self.cleaned_data:
                self.cleaned_data[name] = variable.clean(self.cleaned_data[name], variable.name, faults := Faults())
                for message in faults.values():
                    self.add_error(name, message)
        if self.errors:
            return
        terms = {"start": self.room.start, "table_size": self.room.table_size} | self.terms()
        try:
            seated = self.engine.seated(terms["start"], terms["table_size"])
            self.rules.valid_start(self.engine.switched(seated, terms["switches"]))
        except InvalidData as error:
            for path, message in error.faults.items():
                name = SWITCH_PREFIX + path.removeprefix("coefficients.")
                self.add_error(name if name in self.fields else None, message)

    def _clean_timer(self) -> None:
        if self.errors.keys() & {"timer", "timer_unit", "pacing"}:
            return
        if self._seconds() and not SHORTEST_TIMER <= (self._seconds() or 0) <= LONGEST_TIMER:
            bounds = {"least": in_words(SHORTEST_TIMER), "most": in_words(LONGEST_TIMER)}
            self.add_error("timer", gettext("A timer runs for %(least)s to %(most)s.") % bounds)
        elif self.cleaned_data.get("pacing") == Room.Pacing.TIMER and not self._seconds():
            self.add_error("timer", gettext("Say how long a round lasts, or choose another way for it to close."))

    def _seconds(self) -> int | None:
        if self.cleaned_data.get("pacing") == Room.Pacing.HOST or not self.cleaned_data["timer"]:
            return None
        return int(self.cleaned_data["timer"] * self.cleaned_data["timer_unit"])

    def terms(self) -> dict[str, Any]:
        """The Room's fields."""
        given = {variable.name: self.cleaned_data[SWITCH_PREFIX + variable.name] for variable in self.switches}
        changed = {name: value for name, value in given.items() if value != self.in_force[name]}
        return {
            "pacing": self.cleaned_data.get("pacing", self.room.pacing),
            "seconds": self._seconds(),
            "has_chat": self.cleaned_data.get("has_chat", False),
            "switches": self.room.switches | changed,
        }


class LobbyForm(RulesForm):
    """Also what is fixed once the tables are dealt."""

    name = NameField()
    briefing = TextArea(
        3, label=_("Briefing"), max_length=LONGEST_BRIEFING, required=False, help_text=_("It takes Markdown.")
    )
    shared_luck = forms.BooleanField(
        label=_("Every table has the same luck"), required=False, help_text=_("Then the tables compare fairly.")
    )

    def __init__(self, data: Any, room: Room, audiences: Mapping[str, str] | None = None) -> None:
        super().__init__(data, room)
        # A class that plays again stays the same class, as the debrief compares its games.
        if audiences and len(audiences) > 1 and not room.previous_id:
            hint = _(
                "Only they can come in. An assistant who has some sections runs only rooms that are for one of them."
            )
            choice = forms.ChoiceField(
                label=_("The room is for"), choices=audiences.items(), required=False, help_text=hint
            )
            self._add("audience", choice, str(room.section_id or WHOLE_COURSE))
        self.initial = {**self.initial, "name": room.name, "briefing": room.briefing, "shared_luck": room.shared_luck}
        if len(self.sizes) > 1:
            presenter = presenter_for(self.engine)
            field = forms.TypedChoiceField(
                label=_("Seats at a table"),
                choices=[(size, presenter.describe_table(room.start, size)) for size in self.sizes],
                coerce=int,
                help_text=_("Bots fill the seats that are left over."),
            )
            self._add("table_size", field, room.table_size)
        if self.largest_table > 1:
            bots = forms.MultipleChoiceField(
                label=_("Bots at every table"),
                choices=[(name, bot_title(name)) for name in self.engine.bots],
                required=False,
                widget=forms.CheckboxSelectMultiple,
                help_text=_("Each takes one seat, and passes for a student until the game is over."),
            )
            self._add("house_bots", bots, room.house_bots)
        self.delegation = advice_for(self.engine).delegation
        self._add_deciders()

    def _add_deciders(self) -> None:
        if not (delegation := self.delegation):
            return
        deciders = delegation.deciders_in(self.room.start)
        choices = delegation.choices(self.engine.length(self.room.start))
        for key, matter in delegation.matters.items():
            if self.rules.input_shape.attributes_by_name.keys() & set(matter.decisions):
                options = choices.options({}, deciders[key])
                field = forms.ChoiceField(label=gettext(matter.label), choices=options, required=False)
                self._add(FIELD_PREFIX + key, field, deciders[key])
        if any(row.initial != STUDENTS for row in self.rows(FIELD_PREFIX)):
            label = _("Students decide everything, leaving nothing to a rule")
            self.fields["everything"] = forms.BooleanField(label=label, required=False)

    def clean(self) -> None:
        bots, size = self.cleaned_data.get("house_bots", ()), self.cleaned_data.get("table_size", self.room.table_size)
        if len(bots) >= size:
            message = gettext("A table of %(size)d has room for a student and at most %(most)d of these.")
            self.add_error("house_bots", message % {"size": size, "most": size - 1})
        deciders = [self.cleaned_data.get(row.name) for row in self.rows(FIELD_PREFIX)]
        if deciders and not self.cleaned_data.get("everything") and set(deciders) == {RULE}:
            self.add_error(None, gettext("Leave students at least one decision."))
        super().clean()

    def terms(self) -> dict[str, Any]:
        own = ("name", "briefing", "shared_luck", "table_size", "house_bots")
        terms = {name: self.cleaned_data[name] for name in own if name in self.fields}
        if audience := self.cleaned_data.get("audience"):
            terms["section_id"] = section_id_of(audience)
        if terms.get("table_size") == 1:
            terms["has_chat"] = False
        return super().terms() | terms | {"start": self._start()}

    def _start(self) -> dict[str, Any]:
        if not self.delegation:
            return dict(self.room.start)
        # A matter without a row was taken from the students by the assignment, and stays as that left it.
        deciders = {key: decider or DEFAULT for key, decider in self.delegation.deciders_in(self.room.start).items()}
        for row in self.rows(FIELD_PREFIX):
            chosen = STUDENTS if self.cleaned_data.get("everything") else self.cleaned_data[row.name]
            deciders[row.name.removeprefix(FIELD_PREFIX)] = chosen
        return self.delegation.start(self.room.start, deciders, self.rules.input_shape.attributes_by_name)


class TablesForm(forms.Form):
    """A table's number for each student. One who arrived after the page was opened keeps theirs."""

    def __init__(self, data: Any, attendees: Sequence[Attendee], places: int) -> None:
        super().__init__(data, initial={f"table_{one.pk}": one.table for one in attendees})
        self.attendees, self.places = attendees, places
        for one in attendees:
            self.fields[f"table_{one.pk}"] = forms.IntegerField(
                label=display_name(one.user), required=False, min_value=1, max_value=HIGHEST_TABLE
            )

    def tables(self) -> dict[int, int | None]:
        """By Attendee."""
        names = {f"table_{one.pk}": one for one in self.attendees}
        return {one.pk: self.cleaned_data.get(name) if name in self.data else one.table for name, one in names.items()}

    def clean(self) -> None:
        for table, count in sorted(Counter(filter(None, self.tables().values())).items()):
            if count > self.places:
                message = gettext("Table %(table)d would have %(count)d students, and has room for %(places)d.")
                self.add_error(None, message % {"table": table, "count": count, "places": self.places})
