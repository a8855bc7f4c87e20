"""From an uploaded file to the text of a roster, whatever its format and encoding."""

import csv
import io
import re
from dataclasses import dataclass, field
from itertools import islice

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from engine.files import LARGEST_FILE, ROWS_SEARCHED_FOR_HEADER, UnreadableFile, decode
from engine.text import listed, quoted
from main.rosters import workbooks
from main.rosters.columns import merit
from main.rosters.layout import Choices
from main.rosters.reading import Roster, UnusableTable, read_roster, some

MOST_NAMES_SHOWN = 20
ENCODINGS = {
    "cp1252": gettext_lazy("Western European (Windows-1252)"),
    "mac_roman": gettext_lazy("Western European (Mac Roman)"),
    "cp850": gettext_lazy("Western European (DOS 850)"),
    "cp1250": gettext_lazy("Central European (Windows-1250)"),
    "iso8859_2": gettext_lazy("Central European (ISO 8859-2)"),
    "cp1257": gettext_lazy("Baltic (Windows-1257)"),
    "cp1254": gettext_lazy("Turkish (Windows-1254)"),
    "cp1251": gettext_lazy("Cyrillic (Windows-1251)"),
    "koi8_r": gettext_lazy("Cyrillic (KOI8-R)"),
    "cp1253": gettext_lazy("Greek (Windows-1253)"),
    "cp1255": gettext_lazy("Hebrew (Windows-1255)"),
    "cp1256": gettext_lazy("Arabic (Windows-1256)"),
    "cp1258": gettext_lazy("Vietnamese (Windows-1258)"),
    "cp874": gettext_lazy("Thai (Windows-874)"),
    "gb18030": gettext_lazy("Simplified Chinese (GB 18030)"),
    "cp950": gettext_lazy("Traditional Chinese (Big5)"),
    "cp932": gettext_lazy("Japanese (Shift JIS)"),
    "cp949": gettext_lazy("Korean (Windows-949)"),
}
"""Those that the preview offers. The command takes any that Python knows."""


@dataclass(frozen=True)
class Source:
    """A roster that is not yet decoded."""

    sheets: dict[str, bytes]
    """By name, the likeliest first. A workbook's have become CSV. Any other file is one sheet, with no name."""
    notes: list[str] = field(default_factory=list)

    @property
    def needs_encoding(self) -> bool:
        """Whether it is text, but not Unicode."""
        content = self.sheets.get("", b"")
        is_wide = content.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\0" in content
        return not is_wide and content.decode(errors="ignore").encode() != content

    def read(self, choices: Choices) -> Roster:
        """The chosen sheet, or else the first that names a student."""
        if choices.sheet in self.sheets:
            return self._read_sheet(choices.sheet, choices)
        refusals = []
        for name in self.sheets:
            try:
                return self._read_sheet(name, choices)
            except UnusableTable as refusal:
                refusals.append(refusal)
        raise refusals[0]

    def _read_sheet(self, name: str, choices: Choices) -> Roster:
        content = self.sheets[name]
        text = _in_older_encoding(content, choices.encoding) if self.needs_encoding else decode(content)
        rows = workbooks.rows_in_markup(text)
        roster = read_roster(text if rows is None else _as_csv(rows), choices)
        roster.notes[:0] = self.notes
        if others := [other for other in self.sheets if other != name]:
            message = _("The sheet %(read)s was read, and not %(others)s.")
            roster.doubts.insert(0, message % {"read": quoted(name), "others": listed(map(quoted, others))})
        if self.needs_encoding:
            roster.doubts.insert(0, _encoding_doubt(roster, text, choices.encoding))
        elif choices.encoding:
            roster.notes.insert(0, _("The file is Unicode, so the encoding that you named was not used."))
        return roster


def _in_older_encoding(content: bytes, encoding: str) -> str:
    try:
        text = content.decode(encoding) if encoding else decode(content)
    except LookupError:
        raise UnreadableFile(_("%s is not the name of an encoding. Try cp1250, say.") % quoted(encoding)) from None
    except UnreadableFile:
        message = _("It is not Unicode, and as Western European it has %s. Name its encoding, or save it as UTF-8.")
        raise UnreadableFile(message % some(_accented_cells(content.decode("cp1252", errors="replace")))) from None
    except ValueError:
        raise UnreadableFile(_("It is not in the encoding %s. Name another.") % quoted(encoding)) from None
    return decode(text.encode(errors="replace")) if encoding else text


def open_roster(content: bytes) -> Source:
    if len(content) > LARGEST_FILE:
        raise UnreadableFile(_("It is larger than %d MB.") % (LARGEST_FILE // 1_000_000))
    if not content.startswith((workbooks.ZIP, workbooks.OLD_EXCEL)):
        return Source({"": content})
    sheets = {name: rows for name, rows in workbooks.sheets_of(content).items() if any(rows)}
    if not sheets:
        raise UnreadableFile(_("It names no students."))
    message = _("Nothing in %(sheet)s was read beyond row %(rows)d or column %(columns)d.")
    notes = [
        message % {"sheet": quoted(name), "rows": workbooks.MOST_ROWS + 1, "columns": workbooks.MOST_COLUMNS + 1}
        for name, rows in sheets.items()
        if any(rows[workbooks.MOST_ROWS :]) or any(any(row[workbooks.MOST_COLUMNS :]) for row in rows)
    ]
    names = sorted(
        sheets, key=lambda name: -max(map(merit, islice(filter(None, sheets[name]), ROWS_SEARCHED_FOR_HEADER)))
    )
    return Source({name: _as_csv(sheets[name]).encode(errors="replace") for name in names}, notes)


def _as_csv(rows: workbooks.Rows) -> str:
    text = io.StringIO()
    for row in rows:
        filled = max((index + 1 for index, cell in enumerate(row) if cell), default=0)
        csv.writer(text, delimiter="\t").writerow(row[:filled])
    return text.getvalue()


def _encoding_doubt(roster: Roster, text: str, encoding: str) -> str:
    """Only a person who knows the names can tell whether they were read rightly."""
    message = _(
        "The file is not Unicode, and was read as %(encoding)s. If these are misspelt, name its encoding: %(names)s."
    )
    texts = [text for student in roster.students for text in (student.name, student.section, student.username)]
    accented = [text for text in dict.fromkeys(texts) if not text.isascii()] or _accented_cells(text)
    read_as = ENCODINGS.get(encoding, encoding) or _("Western European")
    return message % {"encoding": read_as, "names": some(accented, MOST_NAMES_SHOWN)}


def _accented_cells(text: str) -> list[str]:
    return [cell.strip() for cell in dict.fromkeys(re.split(r'[,;|"<>\t\r\n]', text)) if not cell.isascii()]
