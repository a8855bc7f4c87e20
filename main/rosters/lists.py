"""A line of a roster without a header: addresses, `Name <address>` as mail programs write it, or one username."""

import re
from collections import deque
from contextlib import suppress

from django.utils.translation import gettext as _

from engine.text import quoted
from main.rosters.students import Student, as_address, as_username, split_name, tidy

LINES_SAMPLED = 20
_EDGES = " ,;|\"'"


class UnclearLine(ValueError):
    """It could be read in more than one way."""


def is_list(text: str) -> bool:
    """Rather than a table whose headings are missing or unknown, going by its first lines."""
    lines = [line for line in text.splitlines() if line.strip()][:LINES_SAMPLED]
    unclear = [line for line in lines if re.search(r"[\t,;|]", line) and not _is_clear(line)]
    return 2 * len(unclear) < len(lines) or not unclear


def _is_clear(line: str) -> bool:
    with suppress(UnclearLine):
        students_in_line(1, line)
        return True
    return False


def students_in_line(number: int, line: str) -> list[Student]:
    if "<" in line:
        return _recipients(number, tidy(line))
    cells = [cell for part in re.split(r"[\t,;|]", line) if (cell := tidy(part).strip(_EDGES))]
    words = " ".join(cells).split()
    if all("@" in word for word in words):
        return [_addressed(number, word) for word in words]
    # "Awa" is more likely a first name, or a heading, than a username.
    if len(words) == 1 and not (words[0].isalpha() and words[0].istitle()):
        return [Student(number, as_username(words[0]))]
    if len(cells) == 2 and "@" in cells[1] and " " in cells[0] and not re.search(r"[\d@]", cells[0]):
        return [_addressed(number, cells[1], cells[0])]
    raise _unclear(line)


def _recipients(number: int, line: str) -> list[Student]:
    students, name = [], ""
    for index, part in enumerate(re.split(r"<([^<>]*)>", line)):
        if index % 2:
            students.append(_addressed(number, part, name))
            continue
        # Bare addresses may come between the named ones.
        *pieces, name = re.split(r"(?<=[,;])", part)
        bare = deque(pieces)
        while bare and ("@" in bare[0] or not bare[0].strip(_EDGES)):
            if address := bare.popleft().strip(_EDGES):
                students.append(_addressed(number, address))
        name = "".join([*bare, name]).strip(_EDGES)
    if "<" in name or (name and "@" not in name):
        raise _unclear(line)
    return [*students, _addressed(number, name)] if name else students


def _addressed(number: int, address: str, name: str = "") -> Student:
    email = as_address(address)
    if name.lower() == email:
        name = ""
    if not email or re.search("[@;<>]", name):
        raise _unclear(f"{name} <{address}>")
    return Student(number, as_username(email), *split_name(name), email)


def _unclear(line: str) -> UnclearLine:
    message = _(
        "%s is not plainly an address or one username. Add a first row that names the columns, such as “Name, Email”."
    )
    return UnclearLine(message % quoted(tidy(line)))
