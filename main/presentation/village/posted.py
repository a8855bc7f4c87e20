"""Converts between the village's form and its decisions.

A decision's field has its name. The lists are spread out: `family_plan.0.hours`, `buy.bednet`, `plant.Sorghum`, and a
`build` box for each project.
"""

import re
from typing import Any
from urllib.parse import quote, unquote

from django.http import QueryDict
from django.utils.translation import gettext as _

from engine.contract import Decisions, State
from engine.text import words
from engine.variables import Variable
from engine.village.decisions import share_what_is_left
from engine.village.season import read
from main.presentation.base import FORM_MACHINERY, Submission, whole_number

_PERSON_FIELD = re.compile(r"family_plan\.([0-9]{1,3})\.(\w+)")
_ORDER_FIELD = re.compile(r"(buy|sell|plant)\.([^.]+)")
_ORDER_KEYS = {"buy": ("item", "quantity"), "sell": ("item", "quantity"), "plant": ("crop", "plots")}
_BOXES = {"try_for_child", "exceed_limit", "doctor", "school"}
# Blank means "none" for these. For the others it is a fault, or last season's figure would be played unseen.
_ZERO_IF_BLANK = {"food_to_buy", "business_investment", "borrow", "fishing_limit", "wood_limit", "quantity"}


def field_name(action: str, key: str) -> str:
    """An invention's name may be any text, so it is encoded."""
    return f"{action}.{quote(key, safe='').replace('.', '%2E')}"


class PostedPlan(Submission):
    def field_of(self, path: str) -> tuple[str, str]:
        match path.split("."):
            case ["family_plan", row, part] if path not in self.decisions:
                labels = {"hours": _("%s’s hours"), "daily_calories": _("%s’s ration"), "school": _("%s’s school")}
                name = self.decisions["family_plan"][int(row)].get("name")
                return path, labels[part] % name if name and part in labels else _("The family")
            case ["buy" | "sell" as trade, index, _part] if path not in self.decisions:
                item = self.decisions[trade][int(index)]["item"]
                return field_name(trade, item), (_("Buy %s") if trade == "buy" else _("Sell %s")) % words(item)
            case ["plant", index, _part] if path not in self.decisions:
                crop = self.decisions["plant"][int(index)]["crop"]
                return field_name("plant", crop), _("Plots under %s") % crop
            case ["family_plan"]:
                return path, _("The family")
            case ["build", *_index]:
                return "build", _("Projects")
        return super().field_of(path)


def read_plan(shape: Variable, post: QueryDict) -> PostedPlan:
    typed = {name: texts for name, texts in post.lists() if name not in FORM_MACHINERY}
    people: dict[int, dict[str, Any]] = {}
    lists: Decisions = {}
    others: Decisions = {}
    for name, texts in typed.items():
        if match := _PERSON_FIELD.fullmatch(name):
            if match[2] != "daily_calories" or any(text.strip() for text in texts):
                people.setdefault(int(match[1]), {"school": False})[match[2]] = _value(match[2], texts)
        elif match := _ORDER_FIELD.fullmatch(name):
            if (quantity := _value("quantity", texts)) != 0:
                thing, amount = _ORDER_KEYS[match[1]]
                lists.setdefault(match[1], []).append({thing: unquote(match[2]), amount: quantity})
        else:
            others[name] = texts if name == "build" else _value(name, texts)
    if people:
        lists["family_plan"] = [plan for _row, plan in sorted(people.items())]
    return PostedPlan(shape, typed, lists | others)


def fill_blank_rations(view: State, decisions: Decisions) -> None:
    """Version 1's rules give a blank ration an equal share of all the food, whatever the others take."""
    wishes, bought = decisions.get("family_plan"), decisions.get("food_to_buy", 0)
    if not (isinstance(wishes, list) and all(isinstance(wish, dict) for wish in wishes)):
        return
    rations = [wish["daily_calories"] for wish in wishes if "daily_calories" in wish]
    if not rations or not all(type(amount) is int for amount in (bought, *rations)):
        return
    v, c = read(view)
    if [wish.get("name") for wish in wishes] != [person.name for person in v.people]:
        return
    v.food_to_buy, v.family_plan = bought, [wish.copy() for wish in wishes]
    share_what_is_left(v, c, wishes)
    # If nothing is left, the fault belongs at a ration that was typed.
    if all(plan.get("daily_calories") for plan, wish in zip(v.family_plan, wishes, strict=True) if plan != wish):
        decisions["family_plan"] = v.family_plan


def as_typed(decisions: Decisions) -> dict[str, list[str]]:
    """The form that `read_plan` would read as these settled decisions."""
    values: dict[str, Any] = {}
    for name, value in decisions.items():
        if name == "family_plan":
            values |= {f"{name}.{row}.{part}": plan[part] for row, plan in enumerate(value) for part in plan}
        elif name in _ORDER_KEYS:
            thing, amount = _ORDER_KEYS[name]
            values |= {field_name(name, order[thing]): order[amount] for order in value}
        else:
            values[name] = value
    return {
        name: value if isinstance(value, list) else ["on" if value is True else str(value)]
        for name, value in values.items()
        if value or (type(value) is int and name not in _ZERO_IF_BLANK)
    }


def _value(name: str, texts: list[str]) -> Any:
    if len(texts) != 1:
        return texts
    if name == "name":
        return texts[0]
    if name in _BOXES:
        return True if texts[0] == "on" else texts[0]
    text = texts[0].strip().removesuffix("%") if name == "tax_rate" else texts[0]
    return 0 if name in _ZERO_IF_BLANK and not text.strip() else whole_number(text)
