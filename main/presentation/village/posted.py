"""Converts between the village's form and its decisions.

A decision's field has its name. The lists are spread out: `family_plan.0.hours`, `buy.bednet`, and a `build` box for
each project.
"""

import re
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _

from engine.contract import Decisions
from engine.text import words
from engine.variables import Variable
from main.presentation.base import FORM_MACHINERY, Submission, whole_number

_PERSON_FIELD = re.compile(r"family_plan\.([0-9]{1,3})\.(\w+)")
_ORDER_FIELD = re.compile(r"(buy|sell)\.(\w+)")
_BOXES = {"try_for_child", "doctor", "school"}
# Blank means "none" for these. For the others it is a fault, or last season's figure would be played unseen.
_ZERO_IF_BLANK = {"food_to_buy", "business_investment", "borrow", "fishing_limit", "wood_limit", "quantity"}


class PostedPlan(Submission):
    def field_of(self, path: str) -> tuple[str, str]:
        match path.split("."):
            case ["family_plan", row, part] if path not in self.decisions:
                labels = {"hours": _("%s’s hours"), "daily_calories": _("%s’s ration"), "school": _("%s’s school")}
                name = self.decisions["family_plan"][int(row)].get("name")
                return path, labels[part] % name if name and part in labels else _("The family")
            case ["buy" | "sell" as trade, index, _part] if path not in self.decisions:
                item = self.decisions[trade][int(index)]["item"]
                return f"{trade}.{item}", (_("Buy %s") if trade == "buy" else _("Sell %s")) % words(item)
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
                lists.setdefault(match[1], []).append({"item": match[2], "quantity": quantity})
        else:
            others[name] = texts if name == "build" else _value(name, texts)
    if people:
        lists["family_plan"] = [plan for _row, plan in sorted(people.items())]
    return PostedPlan(shape, typed, lists | others)


def as_typed(decisions: Decisions) -> dict[str, list[str]]:
    """The form that `read_plan` would read as these settled decisions."""
    values: dict[str, Any] = {}
    for name, value in decisions.items():
        if name == "family_plan":
            values |= {f"{name}.{row}.{part}": plan[part] for row, plan in enumerate(value) for part in plan}
        elif name in ("buy", "sell"):
            values |= {f"{name}.{order['item']}": order["quantity"] for order in value}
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
