"""Reads a table of decks, each in dealing order."""

from engine.files import UnreadableFile, read_table
from engine.mod10.cards import check_complete, read_cards
from engine.text import gettext as _


def read_deals(text: str) -> list[str]:
    """The `deck` column, in the file's order and our spelling. Raises UnreadableFile, naming each bad row."""
    decks, problems = [], []
    for number, row in read_table(text, ["deck"]):
        try:
            check_complete(cards := read_cards(row["deck"]))
        except ValueError as error:
            problems.append(_("Row %(number)d: %(fault)s") % {"number": number, "fault": error})
        else:
            decks.append(" ".join(cards))
    if problems or not decks:
        raise UnreadableFile(*problems or [_("It has no decks under its header.")])
    return decks
