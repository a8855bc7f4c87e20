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
    # Kept for the grade file, and otherwise unused.
    IDENTIFIER = auto()


_SPELLINGS = {
    Column.USERNAME: """username, login, login id, login name, sis login id, netid, uni, campus id, student username,
        anmeldename, benutzername, nom d'utilisateur, nombre de usuario""",
    Column.EMAIL: """email, emails, email address, email addresses, email id, mail, mail address, student email,
        student email address, school email, university email, campus email, primary email, e-mail-adresse, courriel,
        adresse de courriel, adresse e-mail, correo, correo electrónico, dirección de correo""",
    Column.NAME: """name, names, full name, student, students, student name, display name, sortable name, last first,
        last name first name, first name last name, first name surname, nom, nombre""",
    Column.FIRST_NAME: """first name, first names, first, given name, given names, forename, forenames,
        student first name, vorname, prénom""",
    Column.LAST_NAME: """last name, last, surname, family name, student last name, nachname, nom de famille, apellido,
        apellidos""",
    Column.SECTION: "section, sections, section name, section number, course section, class section",
    Column.IDENTIFIER: """id, user id, sis user id, integration id, root account, id number, institution, department,
        student id, student number, org defined id, id-nummer, numéro d'identification, número de id""",
}


@lru_cache(maxsize=512)
def letters(heading: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", heading).casefold())


_COLUMNS = {letters(spelling): column for column, listed in _SPELLINGS.items() for spelling in listed.split(",")}


@lru_cache(maxsize=512)
def column_of(heading: str) -> Column | None:
    """Whatever its case, accents, spaces and punctuation."""
    return None if "@" in heading else _COLUMNS.get(letters(heading))


def merit(headings: list[str]) -> int:
    """How many kinds of column a row names. One that says who signs in counts double."""
    columns = {column for heading in headings if (column := column_of(heading))}
    return len(columns) + len(columns & {Column.USERNAME, Column.EMAIL})
