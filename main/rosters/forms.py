"""Giving a roster, and saying how to read it."""

import re
from itertools import islice
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from engine.files import LARGEST_FILE
from main.rosters.columns import Column
from main.rosters.files import ENCODINGS, Source, open_roster
from main.rosters.layout import MOST_COLUMNS, MOST_ROWS, Choices, Layout

LONGEST_PASTE = 300_000
MOST_COLUMNS_OFFERED = 40
MOST_STANDINGS_OFFERED = 30
UNREAD = "UNREAD"
MEANINGS = {
    UNREAD: _("Not read"),
    Column.USERNAME.name: _("Username"),
    Column.EMAIL.name: _("E-mail address"),
    Column.NAME.name: _("Whole name"),
    Column.FIRST_NAME.name: _("First name"),
    Column.LAST_NAME.name: _("Last name"),
    Column.PREFERRED_NAME.name: _("Preferred name"),
    Column.SECTION.name: _("Section"),
    Column.IDENTIFIER.name: _("Identifier"),
    Column.ROLE.name: _("Role"),
    Column.STATUS.name: _("Status"),
}
STANDINGS = {True: _("In the class"), False: _("Left out")}

Options = list[tuple[str, object, bool]]
"""Of a select: (value, label, is selected)."""


class RosterForm(forms.Form):
    file = forms.FileField(
        label=_("Upload a file"),
        help_text=_("From Canvas, Moodle, Blackboard or Brightspace, or any workbook or CSV file, up to 2 MB."),
        required=False,
    )
    text = forms.CharField(
        label=_("Or paste a list"),
        help_text=_("E-mail addresses or usernames, one a line, or cells copied with their headings."),
        required=False,
        strip=False,
        max_length=LONGEST_PASTE,
        widget=forms.Textarea({"rows": 8, "spellcheck": "false"}),
    )

    def clean(self) -> None:
        given = [bool(self.cleaned_data.get("file")), bool(self.cleaned_data.get("text", "").strip())]
        if all(given):
            raise forms.ValidationError(_("There is both a file and a pasted list. Use one at a time."))
        if not any(given) and not self.errors:
            raise forms.ValidationError(_("Choose a file or paste a list."))

    def source(self) -> Source:
        file = self.cleaned_data["file"]
        return open_roster(file.read(LARGEST_FILE + 1) if file else self.cleaned_data["text"].encode())


class ChoicesForm(forms.Form):
    """An empty value leaves that choice to the reader.

    Each column is a field `column_N`, counted from 0. Each `standing` is like `0 3 Auditor`: 1 for in the class or
    0 for left out, the column, and its text.
    """

    sheet = forms.CharField(required=False, strip=False)
    encoding = forms.ChoiceField(
        label=_("Encoding"), required=False, choices=[("", _("Western European, Windows or Mac")), *ENCODINGS.items()]
    )
    header_row = forms.IntegerField(
        label=_("Row with the headings"),
        required=False,
        min_value=0,
        max_value=MOST_ROWS,
        help_text=_("Empty: MVSim finds it. 0: there is none."),
    )

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.asked = [index for index in range(MOST_COLUMNS) if data.get(f"column_{index}")]
        for index in self.asked:
            self.fields[f"column_{index}"] = forms.ChoiceField(choices=MEANINGS.items())
        given = (re.fullmatch("([01]) ([0-9]{1,4}) (.+)", text) for text in data.getlist("standing"))
        self.settled = {(int(parts[2]), parts[3]): parts[1] == "1" for parts in given if parts}

    def choices(self) -> Choices:
        """Those that are valid."""
        self.is_valid()
        valid = self.cleaned_data
        columns = {
            index: None if name == UNREAD else Column[name]
            for index in self.asked
            if (name := valid.get(f"column_{index}"))
        }
        return Choices(
            valid.get("encoding", ""), valid.get("header_row"), columns, self.settled, valid.get("sheet", "")
        )

    def standings(self, layout: Layout) -> list[tuple[str, Options]]:
        """For each role and status that is offered: its label and its options."""
        standings = []
        for (index, text), is_in in islice(layout.standings.items(), MOST_STANDINGS_OFFERED):
            by_default = None if (index, text) in self.settled else is_in is not False
            options: Options = [
                ("" if choice == by_default else f"{choice:d} {index} {text}", label, choice == (is_in is not False))
                for choice, label in STANDINGS.items()
            ]
            standings.append((layout.in_words((index, text)), options))
        return standings

    def columns(self, layout: Layout) -> list[tuple[int, Options]]:
        """For each column that is offered: its position and its options."""
        filled = (index for index, heading in enumerate(layout.headings) if heading or layout.sample(index))
        offered = sorted(filled, key=lambda index: layout.columns[index] is None)[:MOST_COLUMNS_OFFERED]
        columns = []
        for index in sorted(offered):
            found, read = (one.name if one else UNREAD for one in (layout.found[index], layout.columns[index]))
            options: Options = [
                ("" if name == found == read and index not in self.asked else name, label, name == read)
                for name, label in MEANINGS.items()
            ]
            columns.append((index, options))
        return columns
