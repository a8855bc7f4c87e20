"""What a class list calls a student, kept for the grade file: which gradebook it came from, and joining two lists."""

from main.rosters.columns import Column, column_of, letters

Identifiers = list[list[str]]
"""[heading, text] pairs."""

_MOODLE_HEADINGS = {"idnumber", "idnummer", "numerodidentification", "numerodeid", "institution"}
# Canvas's lists of groups and its analytics pages give the gradebook's numbers other headings.
_CANVAS_HEADINGS = {"canvasuserid": "ID", **dict.fromkeys(["sisid", "studentsisid", "userid"], "SIS User ID")}


def by_heading(identifiers: Identifiers) -> dict[str, str]:
    """The texts that are not empty, by the letters of their headings."""
    return {letters(heading): text for heading, text in _as_canvas_heads_them(identifiers) if text}


def gradebooks_of(identifiers: Identifiers) -> set[str]:
    """The gradebooks whose class lists have these headings."""
    headings = {letters(heading) for heading, _text in _as_canvas_heads_them(identifiers)}
    is_brightspace = "orgdefinedid" in headings or any(
        text.startswith("#") for heading, text in identifiers if column_of(heading) is Column.USERNAME
    )
    found = {
        "canvas": bool(headings & {"sisloginid", "sisuserid"}) or {"id", "sectionname", "studentname"} <= headings,
        "moodle": bool(headings & _MOODLE_HEADINGS) or {"firstname", "emailaddress", "groups"} <= headings,
        "blackboard": {"username", "studentid"} <= headings and not is_brightspace,
        "brightspace": is_brightspace,
    }
    return {key for key, is_found in found.items() if is_found}


def merged(old: Identifiers, new: Identifiers) -> Identifiers:
    """Nothing is erased. Only a gradebook's list corrects a gradebook's: a registrar's "ID" is not Canvas's."""
    corrects = bool(gradebooks_of(new)) or not gradebooks_of(old)
    pairs = {letters(heading): [heading, text] for heading, text in _as_canvas_heads_them(old)}
    for heading, text in _as_canvas_heads_them(new):
        pair = pairs.setdefault(letters(heading), [heading, text])
        if text and (corrects or not pair[1]):
            pair[1] = text
    return list(pairs.values())


def _as_canvas_heads_them(identifiers: Identifiers) -> Identifiers:
    headings = {letters(heading) for heading, _text in identifiers}
    renamed = dict(_CANVAS_HEADINGS) if headings & {"canvasuserid", "studentsisid"} else {}
    if {"studentname", "studentid", "sectionname"} <= headings and "id" not in headings:
        renamed["studentid"] = "ID"
    return [[renamed.get(letters(heading), heading), text] for heading, text in identifiers]
