"""Whether a row of a roster is a student of the class, by its role and its status."""

import re

from main.people.students import folded

_STAFF = re.compile(
    r"instructor|teach|assistant|observer|designer|builder|grader|marker|faculty|professor|lecturer|staff|tutor"
    r"|manager|admin|maintain|librarian|coordinator|facilitator|mentor|parent|guest|student ?view"
    r"|\b(ta|gta|gsi)(enrollment)?\b"
)
_GONE = re.compile(
    r"drop|withdr[ae]w|wait|inactive|suspend|unavailable|disabled|cancel|delet|remov|reject|conclud|unenrol|deregist"
    r"|\bnot (enrol|regist|avail|activ|current)|^(no|n|false|d|dd|dw|w|wd|wl)$"
)
_PRESENT = re.compile(
    r"student|learner|participant|audit|enrol|regist|active|current|available|invited|added"
    r"|^(yes|y|true|e|r|re|rw|s|access|member)$"
)


def is_in_class(role_or_status: str) -> bool | None:
    """None for a word that is not known."""
    text = folded(role_or_status)
    if _STAFF.search(text) or _GONE.search(text):
        return False
    return True if not text or _PRESENT.search(text) else None
