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


def read_plan(shape: Variable, post: QueryDict) -> Submission:
    typed = {name: texts for name, texts in post.lists() if name not in FORM_MACHINERY}
    submission = Submission(shape, typed)
    people: dict[int, dict[str, Any]] = {}
    others = {}
    for name, texts in typed.items():
        if match := _PERSON_FIELD.fullmatch(name):
            if match[2] != "daily_calories" or any(text.strip() for text in texts):
                people.setdefault(int(match[1]), {"school": False})[match[2]] = _value(match[2], texts)
        elif match := _ORDER_FIELD.fullmatch(name):
            _add_order(submission, match[1], match[2], _value("quantity", texts))
        elif name == "build":
            others[name] = texts
            submission.fields |= {f"build.{index}": ("build", _("Projects")) for index in range(len(texts))}
        else:
            others[name] = _value(name, texts)
    for row, plan in sorted(people.items()):
        _add_person(submission, row, plan)
    submission.decisions |= others
    return submission


def as_typed(decisions: Decisions) -> dict[str, list[str]]:
    """The form that `read_plan` would read as these decisions."""
    values = {}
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
        if value is not False and (value or name not in _ZERO_IF_BLANK)
    }


def _value(name: str, texts: list[str]) -> Any:
    if len(texts) != 1:
        return texts
    if name == "name":
        return texts[0]
    if name in _BOXES:
        return True if texts[0] == "on" else texts[0]
    return 0 if name in _ZERO_IF_BLANK and not texts[0].strip() else whole_number(texts[0])


def _add_order(submission: Submission, trade: str, item: str, quantity: Any) -> None:
    if quantity == 0:
        return
    orders = submission.decisions.setdefault(trade, [])
    label = (_("Buy %s") if trade == "buy" else _("Sell %s")) % words(item)
    for part in ("item", "quantity"):
        submission.fields[f"{trade}.{len(orders)}.{part}"] = (f"{trade}.{item}", label)
    orders.append({"item": item, "quantity": quantity})


def _add_person(submission: Submission, row: int, plan: dict[str, Any]) -> None:
    plans = submission.decisions.setdefault("family_plan", [])
    labels = {"hours": _("%s’s hours"), "daily_calories": _("%s’s ration"), "school": _("%s’s school")}
    for part in plan:
        label = labels[part] % plan.get("name", "") if part in labels else _("The family")
        submission.fields[f"family_plan.{len(plans)}.{part}"] = (f"family_plan.{row}.{part}", label)
    plans.append(plan)
