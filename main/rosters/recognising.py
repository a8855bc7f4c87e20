"""Knowing a student of an earlier roster again, when a later one gives another username."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from main.models import RosterEntry
from main.rosters.identifiers import Identifiers, by_heading, gradebooks_of
from main.rosters.students import Student, name_words

_CAMPUS_NUMBERS = ("sisuserid", "sisid", "orgdefinedid", "idnumber", "studentid", "studentnumber", "id")


def earlier_entries(students: list[Student], entries: Iterable[RosterEntry]) -> dict[str, RosterEntry]:
    """By the new usernames. Whatever two rows or two entries share finds nobody."""
    holders: dict[object, list[RosterEntry]] = defaultdict(list)
    for entry in entries:
        for clue in set(_clues(entry.name, entry.email, entry.identifiers)):
            holders[clue].append(entry)
    rows: dict[object, list[Student]] = defaultdict(list)
    for student in students:
        for clue in set(_clues(student.name, student.email, student.identifiers)):
            rows[clue].append(student)
    found: dict[str, set[RosterEntry]] = defaultdict(set)
    for clue, (student, *others) in rows.items():
        if not others and len(holders.get(clue, [])) == 1:
            found[student.username].add(holders[clue][0])
    return {username: matches.pop() for username, matches in found.items() if len(matches) == 1}


def _clues(name: str, email: str, identifiers: Identifiers) -> Iterator[object]:
    """What can be only one person's."""
    if email:
        yield email
    texts = {heading: text.removeprefix("#") for heading, text in by_heading(identifiers).items()}
    own = ["sisuserid", "orgdefinedid", *(["id"] if "canvas" in gradebooks_of(identifiers) else [])]
    yield from ((heading, texts[heading]) for heading in own if texts.get(heading))
    # Any list may head its rows' numbers "ID", so these count only beside the same name. Spreadsheets drop zeros.
    # Only some lists give a middle initial.
    if words := frozenset(word for word in name_words(name) if not re.fullmatch(r"[a-z]\.?", word)):
        yield from ((words, texts[heading].lstrip("0")) for heading in _CAMPUS_NUMBERS if texts.get(heading))
