"""Reads the parts of a CAS server's answer that the client library ignores."""

from collections import defaultdict
from xml.etree.ElementTree import Element

from main.rosters.students import tidy

_GROUPS = ("attributes", "noreduperson")


def refusal_in(answer: Element) -> str | None:
    """The server's code for why it refused the ticket."""
    failure = answer.find("{*}authenticationFailure")
    return None if failure is None else failure.get("code", "").strip()


def attributes_in(answer: Element) -> dict[str, list[str]]:
    """By name in lower case, since a directory's attribute names have no case.

    Servers put them in <cas:attributes>, beside <cas:user> or both, and some as <cas:attribute name="" value=""/>.
    """
    found: defaultdict[str, list[str]] = defaultdict(list)
    for child in answer.iterfind("{*}authenticationSuccess/*"):
        for element in list(child) if _name_of(child) in _GROUPS else [child]:
            name, value = _name_of(element), element.text
            if name == "attribute":
                name, value = element.get("name", "").lower(), element.get("value", value)
            if value := tidy(value or ""):
                found[name].append(value)
    return dict(found)


def _name_of(element: Element) -> str:
    return element.tag.rpartition("}")[2].lower()
