"""A form for each of the lab's commands. They are built from an engine's declarations, and never load its kit."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from engine.files import UnreadableFile
from engine.text import number
from engine.units import quantity
from engine.variables import Variable
from main.experiments import sizes as limits
from main.experiments.records import bot_name
from main.experiments.sizes import Sizes
from main.experiments.starts import OtherStart, checked
from main.models import Job
from main.presentation.base import whole_number
from main.web.edit_conflicts import ConflictCheck

LONGEST_TITLE = 120
MOST_BOTS = 30
CHANGES = (1, 2)
YES_OR_NO = {"yes": True, "true": True, "no": False, "false": False}


class CountField(forms.IntegerField):
    """Also reads 10,000, as the page writes it."""

    widget = forms.TextInput(attrs={"inputmode": "numeric"})

    def to_python(self, value: Any) -> int | None:
        return super().to_python(whole_number(str(value or "")))


class RenameForm(ConflictCheck):
    title = forms.CharField(label=_("Name"), max_length=LONGEST_TITLE)


class ExperimentForm(forms.Form):
    key: str
    command: str
    """The lab's."""
    label: Any
    purpose: Any
    template = "experiments/fields.html"
    top_speed = float("inf")
    further: tuple[str, ...] = ()
    """The options that most people leave alone."""

    def __init__(self, data: Any, sizes: Sizes, champions: list[Job]) -> None:
        super().__init__(data)
        self.sizes, self.engine, self.champions = sizes, sizes.engine, {bot_name(job): job for job in champions}
        options = self.option_fields()
        self.option_names = list(options)
        self.fields |= options
        self.coefficients = {one.name: one for one in self.engine.coefficients if one.type in ("int", "float", "bool")}
        coefficient_choices = labelled_choices(self.coefficients.values(), sizes.start["coefficients"])
        for row in CHANGES:
            self.fields[f"coefficient_{row}"] = forms.ChoiceField(
                label=_("Coefficient") if row == 1 else _("Another coefficient"),
                choices=[("", _("Change nothing")), *coefficient_choices],
                required=False,
            )
            self.fields[f"value_{row}"] = forms.CharField(label=_("Its new value"), max_length=30, required=False)
        self.fields["title"] = forms.CharField(label=_("Name (optional)"), max_length=LONGEST_TITLE, required=False)
        self.settings: dict[str, Any] = {}

    def option_fields(self) -> dict[str, forms.Field]:
        """By the name of the lab's keyword."""
        raise NotImplementedError

    def games_in_all(self, options: dict[str, Any], sizes: Sizes) -> int:
        raise NotImplementedError

    def subject(self, options: dict[str, Any]) -> str:
        """A few words for the experiment's name."""
        raise NotImplementedError

    def limit(self) -> str:
        return gettext("At most %(most)s games in all.") % {"most": f"{self.sizes.most_games(self.top_speed):,}"}

    def bot_choices(self) -> list[tuple[str, str]]:
        levels = dict(zip(self.engine.ladder, (_("weak"), _("ordinary"), _("strong")), strict=True))
        own = [(name, f"{name} ({levels[name]})" if name in levels else name) for name in self.engine.bots]
        return own + [(name, f"{name}: {job.title}") for name, job in self.champions.items()]

    def clean(self) -> dict[str, Any]:
        self.read_changes()
        if self.errors:
            return self.cleaned_data
        start = self.sizes.start
        try:
            start = checked(self.engine, {**start, "coefficients": start["coefficients"] | self.settings})
        except UnreadableFile as error:
            raise forms.ValidationError(list(error.problems)) from None
        sizes = replace(self.sizes, start=start)
        games = self.games_in_all(self.cleaned_data, sizes)
        most = sizes.most_games(limits.RATED_GAMES_A_SECOND if self._is_rated() else self.top_speed)
        self.check_size(games, most)
        return self.cleaned_data

    def read_changes(self) -> None:
        for row in CHANGES:
            self._read_change(f"coefficient_{row}", f"value_{row}")

    def check_size(self, games: int, most: int) -> None:
        if games > most:
            message = gettext("That makes %(games)s games in all, and the limit for this experiment is %(most)s.")
            self.add_error("games", message % {"games": f"{games:,}", "most": f"{most:,}"})

    def chosen_states(self) -> list[OtherStart]:
        """Those that it plays from besides its own."""
        return []

    def parameters(self) -> dict[str, Any]:
        """Champions' genes are copied, so that deleting the evolutions that bred them does no harm."""
        options = {name: self.cleaned_data[name] for name in self.option_names if self.cleaned_data[name]}
        named = {name for value in options.values() for name in (value if isinstance(value, list) else [value])}
        return {
            "command": self.command,
            "engine": [self.engine.key, self.engine.version],
            "state": self.sizes.start,
            "for_student": self.sizes.for_student,
            "settings": self.settings,
            "options": options,
            "champions": {name: job.result["champion"] for name, job in self.champions.items() if name in named},
        }

    def title(self, state_name: str) -> str:
        return self.cleaned_data["title"] or f"{self.subject(self.cleaned_data)} · {state_name}"[:LONGEST_TITLE]

    def _is_rated(self) -> bool:
        return bool(self.cleaned_data.get("trueskill")) or self.cleaned_data.get("fitness") == "trueskill"

    def _read_change(self, name_field: str, value_field: str) -> None:
        if self.has_error(name_field) or self.has_error(value_field):
            return
        name, text = self.cleaned_data[name_field], self.cleaned_data[value_field]
        if name in self.settings:
            self.add_error(name_field, _("This one is already changed above."))
        elif text and not name:
            self.add_error(name_field, _("Choose the coefficient that gets this value."))
        elif name:
            try:
                self.settings[name] = self.coefficients[name].accept(_typed_value(text))
            except ValueError as error:
                self.add_error(value_field, str(error))


class SimulateForm(ExperimentForm):
    key, command, label = "simulate", "simulate", _("Simulate")
    purpose = _("One bot plays many games. See how they end, or compare two bots on the same luck.")

    def option_fields(self) -> dict[str, forms.Field]:
        bots, (_weak, ordinary, strong) = self.bot_choices(), self.engine.ladder
        fields: dict[str, forms.Field] = {
            "bot": forms.ChoiceField(label=_("Bot"), choices=bots, initial=strong),
            "against": forms.ChoiceField(
                label=_("Compare with"),
                choices=[("", _("No other bot")), *bots],
                required=False,
                help_text=_("It plays each game again, on the same luck."),
            ),
        }
        if self.engine.seats(self.sizes.start) > 1:
            fields["opponents"] = forms.ChoiceField(label=_("In the other seats"), choices=bots, initial=ordinary)
        games = CountField(label=_("Games"), min_value=1, initial=self.sizes.default_games(), help_text=self.limit())
        return fields | {"games": games}

    def games_in_all(self, options: dict[str, Any], sizes: Sizes) -> int:
        return int(options["games"] * (2 if options["against"] else 1))

    def subject(self, options: dict[str, Any]) -> str:
        if options["against"]:
            return gettext("%(bot)s compared with %(against)s") % options
        return gettext("Games by %(bot)s") % options


class TournamentForm(ExperimentForm):
    key, command, label = "tournament", "tournament", _("Hold a tournament")
    purpose = _("Rank several bots against each other.")

    def option_fields(self) -> dict[str, forms.Field]:
        rated = gettext("Each bot plays its games at random tables. At most %(most)s games in all.")
        return {
            "bots": forms.MultipleChoiceField(
                label=_("Bots"),
                choices=self.bot_choices(),
                initial=self.sizes.default_tournament_bots()[:MOST_BOTS],
                widget=forms.CheckboxSelectMultiple,
                required=False,
            ),
            "games": CountField(
                label=_("Games for each seating"),
                min_value=1,
                initial=self.sizes.default_tournament_games(),
                help_text=self.limit(),
            ),
            "trueskill": forms.BooleanField(
                label=_("Rate them with TrueSkill instead"),
                required=False,
                help_text=rated % {"most": f"{self.sizes.most_games(limits.RATED_GAMES_A_SECOND):,}"},
            ),
        }

    def clean_bots(self) -> list[str]:
        bots = list(dict.fromkeys(self.cleaned_data["bots"]))
        if not 2 <= len(bots) <= MOST_BOTS:
            raise forms.ValidationError(gettext("Choose from 2 to %(most)s bots.") % {"most": MOST_BOTS})
        return bots

    def games_in_all(self, options: dict[str, Any], sizes: Sizes) -> int:
        bots = len(options["bots"])
        return int(options["games"] * (bots if options["trueskill"] else sizes.seatings(bots)))

    def subject(self, options: dict[str, Any]) -> str:
        text = gettext("Ladder of %(count)s bots") if options["trueskill"] else gettext("Tournament of %(count)s bots")
        return text % {"count": len(options["bots"])}


class EvolveForm(ExperimentForm):
    key, command, label = "evolve", "evolve", _("Evolve a champion")
    purpose = _("Breed a better bot, generation by generation. It can then play in your other experiments.")
    top_speed = limits.EVOLVED_GAMES_A_SECOND
    further = ("playoff", "judge", "fitness")

    def option_fields(self) -> dict[str, forms.Field]:
        genomes, defaults = self.engine.genomes, self.sizes.default_evolution()

        def count(name: str, label: Any, least: int, most: int, hint: str = "") -> dict[str, forms.Field]:
            bounds = gettext("From %(least)s to %(most)s.") % {"least": least, "most": number(most)}
            limited: dict[str, Any] = {"min_value": least, "max_value": most, "help_text": hint or bounds}
            return {name: CountField(label=label, initial=defaults[name], **limited)}

        fields: dict[str, forms.Field] = {
            "genome": forms.ChoiceField(
                label=_("Kind of bot"),
                choices=[(genome.name, f"{genome.name}: {gettext(genome.description)}") for genome in genomes],
                initial=genomes[0].name,
                widget=forms.RadioSelect,
            )
        }
        if self.engine.bots_meet(self.sizes.start):
            fields["opponents"] = forms.MultipleChoiceField(
                label=_("Opponents"),
                choices=self.bot_choices(),
                widget=forms.CheckboxSelectMultiple,
                required=False,
                help_text=_("With none, the bots in the pool play each other."),
            )
        fitnesses = [("mean", _("Mean result")), ("trueskill", _("TrueSkill (slower, so the limit is lower)"))]
        return (
            fields
            | count("population", _("Bots in the pool"), 4, 500)
            | count("generations", _("Generations"), 1, 200)
            | count("games", _("Games for each bot"), 1, 1000, gettext("In each generation. %s") % self.limit())
            | count("playoff", _("Games for each finalist"), 1, 10_000)
            | count("judge", _("Games to judge the champion"), 1, 10_000)
            | {"fitness": forms.ChoiceField(label=_("Rank the pool by"), choices=fitnesses, initial="mean")}
        )

    def clean_opponents(self) -> list[str]:
        bots = list(dict.fromkeys(self.cleaned_data["opponents"]))
        if len(bots) > MOST_BOTS:
            raise forms.ValidationError(gettext("Choose at most %(most)s bots.") % {"most": MOST_BOTS})
        return bots

    def games_in_all(self, options: dict[str, Any], sizes: Sizes) -> int:
        breeding = options["population"] * options["generations"] * options["games"]
        return int(breeding + limits.FINALISTS * options["playoff"] + limits.JUDGED * options["judge"])

    def subject(self, options: dict[str, Any]) -> str:
        return gettext("Evolution of %(genome)s") % options


def labelled_choices(declared: Iterable[Variable], now: Mapping[str, Any]) -> list[tuple[str, list[tuple[str, str]]]]:
    """By category, each with its present value."""
    groups: dict[str, list[tuple[str, str]]] = {}
    for one in declared:
        value = now[one.name]
        written = (gettext("yes") if value else gettext("no")) if one.type == "bool" else f"{value:,.10g}"
        label = gettext("%(name)s (now %(value)s)") % {
            "name": gettext(one.caption),
            "value": quantity(written, one.unit),
        }
        groups.setdefault(gettext(one.category or "Coefficients"), []).append((one.name, label))
    return list(groups.items())


def _typed_value(text: str) -> Any:
    """What is neither a number nor a yes or no stays text, for the coefficient to refuse."""
    value = YES_OR_NO.get(text.casefold(), whole_number(text))
    try:
        return float(value) if isinstance(value, str) else value
    except ValueError:
        return text
