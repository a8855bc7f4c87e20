"""The options that an engine's kit adds to a command, and the reading of what users type."""

import json
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple


class Option(NamedTuple):
    """`--some-name VALUE` on the command line, and `some_name=value` in Python."""

    name: str
    help: str
    parse: Callable[[Any], Any] | None = str
    """Takes typed text or a Python value, and raises ValueError with the reason. None makes it a yes/no flag."""
    default: Any = None
    metavar: str = "VALUE"
    sets: str = ""
    """The variable or coefficient for which it is a short way to write `--set`. Its declaration checks the value."""


def whole_number(least: int, most: int) -> Callable[[Any], int]:
    """A `parse` for counts, which also reads `50,000,000` and `5e7`."""

    def parse(given: Any) -> int:
        text = str(given).strip()
        head, *groups = text.split(",")
        if all(len(group) == 3 for group in groups):
            text = head + "".join(groups)
        try:
            value = int(text) if text.isdecimal() else float(text)
            if least <= value <= most and value == int(value):
                return int(value)
        except ValueError:
            pass
        raise ValueError(f"Must be a whole number from {least:,} to {most:,}.")

    return parse


def typed_value(text: str) -> Any:
    """JSON, a yes or a no, or else the text itself."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return {"true": True, "yes": True, "false": False, "no": False}.get(text.casefold(), text)


@lru_cache(maxsize=256)
def spelling(name: str) -> str:
    """The same for `Tit for tat`, `tit-for-tat` and `tit_for_tat`."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())
