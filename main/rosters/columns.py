"""What the headings of a roster mean."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache


class Column(Enum):
    USERNAME = auto()
    EMAIL = auto()
    NAME = auto()
    FIRST_NAME = auto()
    LAST_NAME = auto()
    SECTION = auto()
    # Kept for the grade file, and to know a student again in a later roster.
    IDENTIFIER = auto()
    PREFERRED_NAME = auto()
    # These two say which rows are not the class's students.
    ROLE = auto()
    STATUS = auto()


SIGN_IN = {Column.USERNAME, Column.EMAIL}
NAMES = {Column.NAME, Column.FIRST_NAME, Column.LAST_NAME}

_SPELLINGS = {
    Column.USERNAME: """username, login, login id, login name, sis login id, netid, uni, campus id,
        anmeldename, benutzername, nom d'utilisateur, nombre de usuario""",
    Column.EMAIL: """email, emails, email address, email addresses, email id, mail, mail address,
        school email, university email, campus email, primary email, e-mail-adresse, courriel,
        adresse de courriel, adresse e-mail, correo, correo electrónico, dirección de correo""",
    Column.NAME: """name, names, full name, student, students, display name, sortable name, last first,
        last name first name, first name last name, first name surname, nom, nombre""",
    Column.FIRST_NAME: """first name, first names, first, given name, given names, forename, forenames,
        first middle, first middle name, vorname, prénom""",
    Column.LAST_NAME: "last name, last, surname, family name, nachname, nom de famille, apellido, apellidos",
    Column.SECTION: "section, sections, section name, section number, course section, class section",
    Column.IDENTIFIER: """id, user id, sis user id, sis id, canvas user id, integration id, root account, id number,
        institution, department, groups, student number, org defined id, id-nummer, numéro d'identification,
        número de id""",
    Column.PREFERRED_NAME: """pref, pref name, pref first, pref first name, preferred, preferred name, preferred first,
        preferred first name, chosen name, chosen first name, nickname, known as""",
    Column.ROLE: "role, roles, role name, course role, site role, user role, enrollment type, enrolment type",
    Column.STATUS: """status, reg status, registration status, enrollment status, enrolment status, enrollment state,
        enrl status, enrolled, availability, available""",
}


@lru_cache(maxsize=512)
def letters(heading: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", heading).casefold())


_COLUMNS = {letters(spelling): column for column, listed in _SPELLINGS.items() for spelling in listed.split(",")}


@lru_cache(maxsize=512)
def column_of(heading: str) -> Column | None:
    """Whatever its case, accents, spaces and punctuation, and with or without "Student" or "Legal" before it."""
    if "@" in heading:
        return None
    return _COLUMNS.get(letters(heading)) or _COLUMNS.get(re.sub("^(student)?(legal)?", "", letters(heading)))


def merit(headings: list[str]) -> int:
    """How many kinds of column a row names. One that says who signs in counts double."""
    columns = {column for heading in headings if (column := column_of(heading))}
    # "Student" is a heading, but also a role in a student's own row.
    if columns.isdisjoint(SIGN_IN) and any("@" in heading for heading in headings):
        return 0
    return len(columns) + len(columns & SIGN_IN)
