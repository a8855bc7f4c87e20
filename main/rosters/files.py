"""From an uploaded file to the text of a roster, whatever its format and encoding."""

import csv
import io
import unicodedata
from dataclasses import dataclass, field

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from engine.files import LARGEST_FILE, ROWS_SEARCHED_FOR_HEADER, UnreadableFile, decode
from engine.text import listed, quoted
from main.rosters import workbooks
from main.rosters.columns import merit
from main.rosters.layout import Choices
from main.rosters.reading import Roster, read_roster, some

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
    """A roster that is not yet decoded. A workbook has become CSV."""

    content: bytes
    notes: list[str] = field(default_factory=list)

    @property
    def is_unicode(self) -> bool:
        is_wide = self.content.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\0" in self.content[:2]
        return is_wide or self.content.decode(errors="ignore").encode() == self.content

    def read(self, choices: Choices) -> Roster:
        text = self._decoded(choices.encoding)
        rows = workbooks.rows_in_markup(text)
        roster = read_roster(text if rows is None else _as_csv(rows), choices)
        roster.notes[:0] = self.notes
        if not self.is_unicode:
            roster.doubts.insert(0, _encoding_doubt(roster, choices.encoding))
        return roster

    def _decoded(self, encoding: str) -> str:
        if not encoding:
            try:
                return decode(self.content)
            except UnreadableFile as error:
                if self.is_unicode or b"\0" in self.content:
                    raise
                raise UnreadableFile(*error.problems, _("Or name its encoding.")) from None
        try:
            text = self.content.decode(encoding)
        except LookupError:
            raise UnreadableFile(_("%s is not the name of an encoding. Try cp1250, say.") % quoted(encoding)) from None
        except ValueError:
            raise UnreadableFile(_("It is not in the encoding %s. Name another.") % quoted(encoding)) from None
        if "\0" in text:
            raise UnreadableFile(_("It is not in the encoding %s. Name another.") % quoted(encoding))
        return unicodedata.normalize("NFC", text.lstrip("\ufeff").rstrip("\x1a"))


def open_roster(content: bytes) -> Source:
    if len(content) > LARGEST_FILE:
        raise UnreadableFile(_("It is larger than %d MB.") % (LARGEST_FILE // 1_000_000))
    if not content.startswith((workbooks.ZIP, workbooks.OLD_EXCEL)):
        return Source(content)
    sheets = {name: rows for name, rows in workbooks.sheets_of(content).items() if any(rows)}
    if not sheets:
        raise UnreadableFile(_("It names no students."))
    name = max(
        sheets, key=lambda name: max(map(merit, [row for row in sheets[name] if row][:ROWS_SEARCHED_FOR_HEADER]))
    )
    rows, notes = sheets.pop(name), []
    if sheets:
        message = _("The sheet %(read)s was read, and not %(others)s.")
        notes.append(message % {"read": quoted(name), "others": listed(map(quoted, sheets))})
    if any(rows[workbooks.MOST_ROWS :]) or any(any(row[workbooks.MOST_COLUMNS :]) for row in rows):
        message = _("Nothing was read beyond row %(rows)d or column %(columns)d.")
        notes.append(message % {"rows": workbooks.MOST_ROWS + 1, "columns": workbooks.MOST_COLUMNS + 1})
    return Source(_as_csv(rows).encode(errors="replace"), notes)


def _as_csv(rows: workbooks.Rows) -> str:
    text = io.StringIO()
    for row in rows:
        filled = max((index + 1 for index, cell in enumerate(row) if cell), default=0)
        csv.writer(text, delimiter="\t").writerow(row[:filled])
    return text.getvalue()


def _encoding_doubt(roster: Roster, encoding: str) -> str:
    """Only a person who knows the names can tell whether they were read rightly."""
    if encoding:
        start = _("The file is not Unicode, and was read as %s.") % ENCODINGS.get(encoding, encoding)
    else:
        start = _("The file is not Unicode, and was read as Western European.")
    texts = [text for student in roster.students for text in (student.name, student.section, student.username)]
    if accented := [text for text in dict.fromkeys(texts) if not text.isascii()]:
        return f"{start} {_('If these are misspelt, name its encoding: %s.') % some(accented, 20)}"
    return f"{start} {_('No student’s name has an accent.')}"
