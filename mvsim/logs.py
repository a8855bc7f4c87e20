"""The log: one line a record, with nothing secret in it."""

import logging
import re
from typing import Any

from django.core.exceptions import ImproperlyConfigured

LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR")
LONGEST_MESSAGE = 2000
_SECRETS = re.compile(
    r"""
    (?: (?<=/accounts/reset/) | (?<=/accounts/link/) | (?<=/join/) | (?<=ticket=) | (?<=/lti/frames/) ) [^\s'"]+
    | (?<=://) [^\s/@]* : [^\s/]* (?=@)     # A password in an address.
    # A seed, which a database's error may quote with its row. Canvas's client IDs are as long, and no secret.
    | (?<![\w.]) (?<!client_id=') \d{12,} \b
    """,
    re.VERBOSE,
)


class SafeFormatter(logging.Formatter):
    """Only a record's first line starts at the margin, so that nobody's text can pass for a record."""

    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802
        return _printable(super().formatMessage(record)[:LONGEST_MESSAGE])

    def format(self, record: logging.LogRecord) -> str:
        lines = _SECRETS.sub("[hidden]", super().format(record)).split("\n")
        return "\n  | ".join(map(_printable, lines))


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def logging_settings(level: str) -> dict[str, Any]:
    level = level.strip().upper() or "INFO"
    if level not in LEVELS:
        raise ImproperlyConfigured(f"MVSIM_LOG_LEVEL must be one of {', '.join(LEVELS)}.")
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"safe": {"()": SafeFormatter, "fmt": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
        "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "safe"}},
        # Below a warning, libraries log queries and addresses whole.
        "root": {"handlers": ["console"], "level": max(level, "WARNING", key=LEVELS.index)},
        "loggers": {
            "main": {"level": level},
            "django": {"handlers": [], "level": "ERROR"},
            # main.operations.activity logs sign-ins, without what was typed.
            "axes": {"level": "ERROR"},
        },
    }
