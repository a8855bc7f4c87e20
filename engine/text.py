"""Wording shared by the engines, and the hook through which a host translates it."""

from collections.abc import Callable, Iterable


def _english_plural(singular: str, plural: str, count: int) -> str:
    return _translator(singular if count == 1 else plural)


_translator: Callable[[str], str] = str
_plural_translator: Callable[[str, str, int], str] = _english_plural


def use_translator(
    translator: Callable[[str], str], plural_translator: Callable[[str, str, int], str] = _english_plural
) -> None:
    global _translator, _plural_translator
    _translator, _plural_translator = translator, plural_translator


def gettext(message: str) -> str:
    return _translator(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _plural_translator(singular, plural, count)


def gettext_noop(message: str) -> str:
    """Mark a message for extraction; whoever shows it translates it."""
    return message


def _decimals(value: float) -> int:
    return 0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2 if abs(value) >= 0.1 else 3


def rounded(value: float) -> float:
    """The value that `number` writes."""
    return round(value, _decimals(value)) + 0


def number(value: float) -> str:
    """Write a number for a reader: grouped, with decimals only where they carry information."""
    decimals = _decimals(value)
    written = f"{round(value, decimals) + 0:,.{decimals}f}".replace("-", "−")
    return written.rstrip("0").rstrip(".") if decimals else written


def counted(count: int, noun: str) -> str:
    """As in "1 game" and "1,000 games". It is English only, so it is for the command line and not for pages."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def words(key: str) -> str:
    return key.replace("_", " ")


def listed(parts: Iterable[str]) -> str:
    """Join as in a sentence: "a, b and c"."""
    *others, last = list(parts) or [""]
    return gettext("%(others)s and %(last)s") % {"others": ", ".join(others), "last": last} if others else last


def shortened(text: str, longest: int) -> str:
    """At most `longest` characters, counting the ellipsis."""
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def quoted(value: object, limit: int = 40) -> str:
    """Repeat a user's value in a message, cut short if it is long."""
    text = str(value)
    return f"“{printable(text[:limit])}…”" if len(text) > limit else f"“{printable(text)}”"


def printable(text: str) -> str:
    """JSON can spell NUL and half of a surrogate pair, which no page, terminal or database can hold."""
    return text.encode(errors="replace").decode().replace("\0", "?")
