"""Whether a row of a roster is a student of the class, by its role and its status."""

import re

from main.people.students import folded
from main.rosters.columns import Column, letters

_STAFF = re.compile(
    r"instructor|teach|assistant|observer|designer|builder|grader|marker|faculty|professor|lecturer|staff|tutor"
    r"|manager|admin|maintain|librarian|coordinator|facilitator|mentor|parent|guest|student ?view|(demo|test) student"
    r"|\b(ta|gta|gsi)(enrollment)?\b"
)
_GONE = re.compile(
    r"drop|withdr[ae]w|wait|suspend|disabled|cancel|delet|remov|reject|conclud|former"
    r"|\b(not |non-?|un|in|de)(enrol|regist|avail|activ|current|attend)|^(no|n|false|d|dd|dw|w|wd|wl)$"
)
_PRESENT = re.compile(
    r"(\W*(students?(enrollment)?|learner|participant|audit(or)?|enrolled|(web )?registered|active|current|available"
    r"|invited|added|yes|y|true|e|r|re|rw|s|access|member)\b)*\W*"
)
_IS_YES = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}

# These are plain enough to show what a column is, whatever its heading.
_PLAINLY_GONE = {"dropped", "withdrawn", "withdrew", "waitlisted", "waitlist", "inactive", "suspended", "unavailable"}
_PLAINLY_STAFF = {"instructor", "teacher", "teachingassistant", "ta", "observer", "designer", "faculty", "staff"}


def is_in_class(heading: str, role_or_status: str) -> bool | None:
    """None for words that are not known."""
    text = folded(role_or_status)
    if text in _IS_YES and letters(heading) in _PLAINLY_GONE:
        return not _IS_YES[text]
    if _STAFF.search(text) or _GONE.search(text):
        return False
    return True if _PRESENT.fullmatch(text) else None


def standing_column(heading: str, texts: set[str]) -> Column | None:
    """Whether a column of unknown heading, which holds these texts, is one of roles or of statuses."""
    words = {folded(text).replace(" ", "").replace("-", "").removesuffix("enrollment") for text in texts}
    if words & _PLAINLY_STAFF and words & {"student", "learner"}:
        return Column.ROLE
    # Moodle has a column "Suspended", which holds "Yes" or nothing.
    is_flag = letters(heading) in {"active", *_PLAINLY_GONE} and words <= _IS_YES.keys()
    # Beside "Withdrawn" in a column of grades, a D does not stand for "dropped".
    is_worded = words & _PLAINLY_GONE and all(len(word) > 2 for word in words)
    return Column.STATUS if is_flag or is_worded else None
