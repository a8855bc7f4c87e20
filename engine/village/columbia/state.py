"""Turns a state of Columbia's MVSim into a starting state of the village."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from engine.contract import Engine, State
from engine.faults import Faults
from engine.files import UnreadableFile
from engine.text import gettext as _
from engine.text import listed, number, quoted, words
from engine.village.columbia import names
from engine.village.columbia.values import Part, as_flag, as_key, as_named_health, as_number, as_text
from engine.village.goods import EQUIPMENT, NET
from engine.village.people import Person
from engine.village.variables import TASKS

HISTORIES = ("health_t1", "health_t2", "health_t3")
FERTILIZED = ("fertilizer_last_turn", "fertilizer_t1", "fertilizer_t2")
MOST_NAMES_IN_A_NOTE = 100

_THEIR_NAMES = {
    "variables": {
        *names.VARIABLES, *names.RESULTS, *names.EQUIPMENT, *names.PROJECTS, *HISTORIES, *FERTILIZED,
        "names", "genders", "ages", "crops", "fatou_pregnant",
    },
    "coefficients": {
        *names.COEFFICIENTS, *(factor for product in names.PRODUCTS for factor in product.factors),
        "market_items", "market_purchase_prices", "available_improvements", "improvement_prices", "child_names",
    },
}  # fmt: skip


def translate_state(given: dict[str, Any], village: Engine) -> tuple[State, list[str]] | None:
    """What the file sets, in our names, and notes. None unless it is Columbia's; UnreadableFile if it has faults."""
    return _Translation(given, village).run() if _is_columbias(given, village) else None


def _is_columbias(given: dict[str, Any], village: Engine) -> bool:
    """Whether it has more names that only Columbia uses than names that only we do."""
    lead = 0
    for part in village.state_shape.attributes:
        if not isinstance(values := given.get(part.name, {}), dict):
            return False
        lead += sum((name in _THEIR_NAMES[part.name]) - (name in part.attributes_by_name) for name in values)
    return lead > 0


class _Translation:
    def __init__(self, given: dict[str, Any], village: Engine) -> None:
        self.village, self.defaults = village, village.default_state()
        self.faults = Faults()
        self.v = Part("variables", given.get("variables", {}), self.faults)
        self.c = Part("coefficients", given.get("coefficients", {}), self.faults)
        self.other_keys = sorted(given.keys() - self.defaults.keys())
        self.state: State = {"variables": {}, "coefficients": {}}
        self.sources: dict[str, Iterable[str]] = {}
        self.notes = [_("It is in the format of Columbia’s MVSim. What that lacks, such as a length, has its default.")]

    def run(self) -> tuple[State, list[str]]:
        self._renamed(self.v, names.VARIABLES)
        self._renamed(self.c, names.COEFFICIENTS)
        self._products()
        self._flags()
        self._season_and_fields()
        self._people()
        self._children()
        self._market()
        self._projects()
        self._working_plan()
        self._check()
        self._note_the_rest()
        return self.state, self.notes

    def _set(self, part: Part, ours: str, value: Any, *theirs: str) -> None:
        if value is not None:
            self.state[part.name][ours] = value
            self.sources[f"{part.name}.{ours}"] = [name for name in theirs if name in part.given]

    def _renamed(self, part: Part, table: Mapping[str, str]) -> None:
        declared = self.village.state_shape.attributes_by_name[part.name].attributes_by_name
        for theirs, ours in table.items():
            kind = declared[ours].type
            if ours == "subsidy_offers":
                offers = part.many(theirs, as_key)
                value: Any = offers and self._known(theirs, dict.fromkeys(offers), names.PROJECTS)
            elif kind == "list":
                value = part.many(theirs, as_number)
            else:
                value = part.one(theirs, as_flag if kind == "bool" else as_number)
            if kind == "int" and value and value > 0 and value % 1:
                # A limit of 0 would be no limit at all.
                whole = max(1, round(value)) if ours.endswith("_limit") else round(value)
                change = {"name": theirs, "old": value, "new": number(whole)}
                self.notes.append(_("%(name)s is a whole number here, so %(old)s became %(new)s.") % change)
                value = whole
            self._set(part, ours, value, theirs)

    def _known(self, source: str, keys: Iterable[str], table: Mapping[str, str]) -> list[str]:
        """Our names for those of these projects or goods that the village has."""
        if unknown := [quoted(key) for key in keys if key not in table]:
            found = {"source": source, "keys": _some(unknown)}
            self.notes.append(_("Entries of %(source)s with no counterpart here, left out: %(keys)s.") % found)
        return [table[key] for key in keys if key in table]

    def _products(self) -> None:
        for ours, factors, times, per in names.PRODUCTS:
            values = [self.c.one(factor, as_number) for factor in factors]
            missing = [factor for factor in factors if factor not in self.c.given]
            if None not in values:
                # Fifteen digits, so that 225 × 1.1 is 247.5 and not a hair more.
                self._set(self.c, ours, float(f"{math.prod(values) * times / per:.15g}"), *factors)
            elif 0 < len(missing) < len(factors):
                lack = {"name": ours, "missing": listed(missing)}
                self.notes.append(_("%(name)s keeps its default: it cannot be worked out without %(missing)s.") % lack)

    def _flags(self) -> None:
        for ours, table in names.FLAGS.items():
            if table.keys() & self.v.given.keys():
                self._set(self.v, ours, [thing for flag, thing in table.items() if self.v.one(flag, as_flag)], *table)

    def _season_and_fields(self) -> None:
        v = self.v
        if (second := v.one("season", as_flag)) is not None:
            self._set(v, "season", 2 if second else 1, "season")
        if crops := v.many("crops", _as_crop):
            self._set(v, "cotton_plots", crops.count("cotton"), "crops")
            self._set(self.c, "plots", len(crops))
        if v.given.keys() & FERTILIZED:
            last_turn, last_year, year_before = (v.one(flag, as_flag) for flag in FERTILIZED)
            years_ago = 0 if second and last_turn else 1 if last_year else 2 if year_before else 3
            year = self.state["variables"].get("year", self.defaults["variables"]["year"])
            self._set(v, "last_fertilized_year", max(0, year - years_ago), "year")

    def _people(self) -> None:
        v = self.v
        records = v.records(
            {"names": as_text, "genders": as_key, "ages": as_number},
            health=as_number,
            education=as_number,
            sick=as_text,
            schooling_state=as_key,
        )
        if records is None:
            return
        histories = [dict(v.many(name, as_named_health) or []) for name in HISTORIES]
        pregnant = bool(v.one("fatou_pregnant", as_flag))
        people = [_person(record, histories, pregnant) for record in records]
        self._set(v, "people", people, "names", "genders", "ages", "health", "education", *HISTORIES)
        for name, role in names.ROLES.items():
            if all(person["role"] != role for person in people):
                message = _("Nobody is called %s, so the family lacks that parent until you give someone the role.")
                self.notes.append(message % name)

    def _children(self) -> None:
        if (records := self.c.records({"child_names": as_text, "child_genders": as_key})) is not None:
            children = [{"name": record["child_names"], "gender": record["child_genders"]} for record in records]
            self._set(self.c, "children", children, "child_names", "child_genders")

    def _market(self) -> None:
        lists = {"market_items": as_key, "market_purchase_prices": as_number, "market_sell_prices": as_number}
        if (records := self.c.records(lists)) is None:
            return
        self._known("market_items", [record["market_items"] for record in records], names.ITEMS)
        market = [
            {"item": names.ITEMS[key], "price": price, "resale": self._resale(names.ITEMS[key], price, resale)}
            for key, price, resale in (record.values() for record in records)
            if key in names.ITEMS
        ]
        self._set(self.c, "market", market, *lists)

    def _resale(self, item: str, price: float, resale: float) -> float:
        most = float(f"{price * self.defaults['coefficients']['road_price_factor']:.15g}")
        if resale > 0 and item not in (NET, *EQUIPMENT):
            most = 0.0
            message = _("The resale price of %(item)s went from %(old)s CFA to 0: only nets and equipment can be sold.")
        elif resale > most >= 0:
            message = _(
                "The resale price of %(item)s went from %(old)s CFA to %(new)s, its price once there is a road, "
                "or trading would print money."
            )
        else:
            return resale
        self.notes.append(message % {"item": words(item), "old": number(resale), "new": number(most)})
        return most

    def _projects(self) -> None:
        lists = {"available_improvements": as_key, "improvement_prices": as_number}
        if (records := self.c.records(lists)) is None:
            return
        self._known("available_improvements", [record["available_improvements"] for record in records], names.PROJECTS)
        projects = [
            {"project": names.PROJECTS[key], "price": price}
            for key, price in (record.values() for record in records)
            if key in names.PROJECTS
        ]
        self._set(self.c, "projects", projects, *lists)

    def _working_plan(self) -> None:
        variables = self.state["variables"]
        hours = [variables[task] for task in TASKS if task in variables]
        if len(hours) == len(TASKS) and not any(hours):
            for task in TASKS:
                del variables[task]
            self.notes.append(_("It gives no hours to any work, so the family starts with the usual working plan."))

    def _check(self) -> None:
        """Judged here, while it is still known which of the file's names each value came from."""
        whole = {part: values | self.state[part] for part, values in self.defaults.items()}
        self.village.check_start(self.village.state_shape.clean(whole, "", faults := Faults()), faults)
        problems = [f"{path}: {message}" for path, message in self.faults.items()]
        for path, message in faults.items():
            part, name, *_inner = path.split(".")
            sources = list(self.sources.get(f"{part}.{name}", ()))
            origin = _(" (from %s)") % ", ".join(sources) if sources not in ([], [name]) else ""
            problems.append(f"{path}{origin}: {message}")
        if problems:
            raise UnreadableFile(*problems)

    def _note_the_rest(self) -> None:
        unread = self.v.unread()
        for message, left_out in (
            (
                _("A game starts with no score and no results of a last season. Left out: %s."),
                [name for name in unread if name in names.RESULTS],
            ),
            (
                _("Variables with no counterpart here, left out: %s."),
                [name for name in unread if name not in names.RESULTS],
            ),
            (_("Coefficients with no counterpart here, left out: %s."), self.c.unread()),
            (_("Other parts of the file, left out: %s."), self.other_keys),
        ):
            if left_out:
                self.notes.append(message % _some(left_out))


def _as_crop(value: Any) -> str:
    if (crop := as_key(value)) not in ("maize", "cotton"):
        raise ValueError(_("Must be Maize or Cotton, not %s.") % quoted(value))
    return crop


def _person(record: dict[str, Any], histories: list[dict[str, float]], mother_pregnant: bool) -> dict[str, Any]:
    name, health = record["names"], record.get("health", Person.defaults["health"])
    role = names.ROLES.get(name, "child")
    school = words(record.get("schooling_state", "")).replace("-", " ")
    attended = [level for level in ("primary", "secondary") if school.startswith("enrolled") and level in school]
    person = Person(
        name=name,
        role=role,
        gender=record["genders"],
        age=record["ages"],
        health=health,
        health_history=[history.get(name, health) for history in histories],
        illnesses=[illness.strip().casefold() for illness in record.get("sick", "").split("+") if illness.strip()],
        pregnant=mother_pregnant and role == "mother",
        education=record.get("education", 0),
        schooling=attended[0] if attended else "none",
        missed_primary="missed turn" in school or "not eligible" in school,
    )
    return vars(person)


def _some(entries: list[str]) -> str:
    shown = [entry[:60] for entry in entries[:MOST_NAMES_IN_A_NOTE]]
    more = len(entries) - len(shown)
    return listed([*shown, _("%d more") % more] if more else shown)
