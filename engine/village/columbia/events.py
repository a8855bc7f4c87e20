"""Turns a table of events in the layout of Columbia's MVSim into rows in ours."""

import ast
import re

from engine.files import Row, read_table
from engine.text import gettext as _
from engine.text import quoted
from engine.village.columbia import names
from engine.village.columbia.expressions import Untranslatable, all_of, clauses
from engine.village.columbia.messages import plain_message

REQUIRED_COLUMNS = ("events", "message", "before_condition", "after_condition", "scope")
OPTIONAL_COLUMNS = ("impact_color", "impact_colour", "recurring/onetime")
SEVERITIES = {"red": "critical", "orange": "warning", "green": "good", "yellow": "info", "": "info"}
LONGEST_CELL = 2000

_HEADING = re.compile(r"(^|[,;\t|\r\n])[ \"]{0,9}(before|after)[\s_-]{1,9}condition[\s\"]{0,9}($|[,;\t|\r\n])", re.I)
_NOT_BOUGHT_BEFORE = {f"'{item}' not in before.buy.item" for item in names.SUPPLIES.values()}


def translate_events(text: str) -> tuple[list[tuple[int, Row]], list[str]] | None:
    """Numbered rows, and notes; None unless the layout is Columbia's.

    A row that cannot be translated comes once for each fault, as only its `column` and the `fault`.
    """
    if not _HEADING.search(text):
        return None
    notes = [_("It is in the layout of Columbia’s MVSim. Colours became severities, and messages plain text.")]
    rows: list[tuple[int, Row]] = []
    for number, theirs in read_table(text, REQUIRED_COLUMNS, OPTIONAL_COLUMNS):
        translation = _Translation(theirs)
        if translation.faults:
            rows += [(number, {"column": column, "fault": fault}) for column, fault in translation.faults.items()]
        else:
            rows.append((number, translation.row))
            notes += [_("Row %(row)d: %(note)s") % {"row": number, "note": note} for note in translation.notes]
    return rows, notes


class _Translation:
    def __init__(self, theirs: Row) -> None:
        self.theirs = theirs
        self.faults: dict[str, str] = {}
        self.notes: list[str] = []
        self.row = {
            "name": " ".join(theirs["events"].split()),
            "severity": self._severity(),
            "scope": theirs["scope"],
            "condition": self._condition(),
            "message": self._message(),
        }
        if theirs["recurring/onetime"].casefold().startswith("on"):
            self.notes.append(_("It is marked as one-time, but here it appears whenever its condition holds."))

    def _cell(self, column: str) -> str:
        if len(self.theirs[column]) > LONGEST_CELL:
            raise Untranslatable(_("It is longer than %d characters.") % LONGEST_CELL)
        return self.theirs[column]

    def _fault(self, column: str, reason: object) -> None:
        event = {"name": quoted(self.theirs["events"], 60), "reason": reason}
        self.faults[column] = _("%(name)s cannot be translated. %(reason)s") % event

    def _severity(self) -> str:
        colour = self.theirs["impact_color"] or self.theirs["impact_colour"]
        if colour.casefold() not in SEVERITIES:
            self.notes.append(_("The colour %s stands for no severity, so it became info.") % quoted(colour))
        return SEVERITIES.get(colour.casefold(), "info")

    def _condition(self) -> str:
        if not (self.theirs["before_condition"] or self.theirs["after_condition"]):
            self._fault("After Condition", _("It has no condition, so nothing says when it happens."))
        parts: list[ast.expr] = []
        for state in ("before", "after"):
            try:
                parts += clauses(self._cell(f"{state}_condition"), state)
            except Untranslatable as error:
                self._fault(f"{state.title()} Condition", error)
        if self.faults or not parts:
            return ""
        if "subsistence_met" in self.theirs["before_condition"] + self.theirs["after_condition"]:
            self.notes.append(_("subsistence_met became: the store holds all the food that the family needs next."))
        return all_of(self._for_every_purchase(parts))

    def _for_every_purchase(self, parts: list[ast.expr]) -> list[ast.expr]:
        """Fertilizer and seeds are used up at once, so "had none, and now has" means just "bought some"."""
        written = [ast.unparse(part) for part in parts]
        needless = {clause for clause in _NOT_BOUGHT_BEFORE if clause.replace("not in before", "in after") in written}
        if needless.intersection(written):
            self.notes.append(_("Fertilizer and seeds last one season here, so it appears with every purchase."))
        return [part for part, clause in zip(parts, written, strict=True) if clause not in needless]

    def _message(self) -> str:
        try:
            return plain_message(self._cell("message"))
        except Untranslatable as error:
            self._fault("Message", error)
            return ""
