"""Reads the values of a sweep as they are typed: `0,500,2000`, `yes,no`, `0:30000:2000`."""

import json
import re
from decimal import Decimal
from typing import Any

from engine.lab.options import typed_value
from engine.text import gettext as _
from engine.text import quoted

MOST_TREATMENTS = 200
_RANGE = re.compile(r"\s*:\s*".join([r"(-?(?:\d{1,18}(?:\.\d{1,18})?|\.\d{1,18}))"] * 3))


def read_values(text: str) -> list[Any]:
    """Raises ValueError with the reason. A list or an object is written as JSON: `[1,2],[3]`."""
    try:
        whole: list[Any] = json.loads(f"[{text}]")
    except (ValueError, RecursionError):
        entries = filter(None, (entry.strip() for entry in text.replace("−", "-").split(",")))
        return [value for entry in entries for value in _values_in(entry)]
    return whole


def _values_in(entry: str) -> list[Any]:
    if re.fullmatch(r"0\d\d", entry):
        raise ValueError(_("Commas separate the values, so write 18000 and not 18,000."))
    if re.fullmatch(r"-?\.\d+", entry):
        return [float(entry)]
    if not (match := _RANGE.fullmatch(entry)):
        return [typed_value(entry)]
    first, last, step = map(Decimal, match.groups())  # So that 0:0.3:0.1 ends on 0.3.
    if not step or (last - first) / step < 0:
        raise ValueError(_("The steps of %s never reach its end. Write FROM:TO:STEP.") % quoted(entry))
    if (steps := int((last - first) / step)) >= MOST_TREATMENTS:
        raise ValueError(
            _("%(range)s has more than %(most)s values.") % {"range": quoted(entry), "most": MOST_TREATMENTS}
        )
    number = float if "." in entry else int
    return [number(first + step * at) for at in range(steps + 1)]
