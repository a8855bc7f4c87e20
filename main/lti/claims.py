"""Reads what a platform says of a launch or a member. Any part may be missing, too long or of the wrong type."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from main.models import LmsMember
from main.models.lti import LONGEST_ID, LONGEST_URL
from main.rosters.students import LONGEST_EMAIL, LONGEST_NAME, LONGEST_SECTION, is_address, split_name, tidy

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
MEMBERS_CLAIM = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
GRADES_CLAIM = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
DEEP_LINKING_CLAIM = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"
MEMBERS_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
MANAGE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem"
READ_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem.readonly"
SCORE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
RESOURCE_LINK, DEEP_LINKING = "LtiResourceLinkRequest", "LtiDeepLinkingRequest"
MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
OLD_MEMBERSHIP = "urn:lti:role:ims/lis/"
TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
LONGEST_TITLE = 200
MOST_SECTION_NAMES = 50

Role = LmsMember.Role
Json = dict[str, Any]


@dataclass(frozen=True)
class Person:
    subject: str
    first_name: str
    last_name: str
    email: str
    role: Role
    is_test_user: bool
    sections: list[str] | None
    """None if the platform did not say."""


@dataclass(frozen=True)
class Message:
    """A launch's claims, whose signature has been checked."""

    claims: Json

    @property
    def is_deep_linking(self) -> bool:
        return self.claims.get(CLAIM + "message_type") == DEEP_LINKING

    @property
    def deployment_id(self) -> str:
        return identifier(self.claims.get(CLAIM + "deployment_id"))

    @property
    def context_id(self) -> str:
        return identifier(self.part(CLAIM + "context").get("id"))

    @property
    def title(self) -> str:
        context = self.part(CLAIM + "context")
        return text(context.get("title"), LONGEST_TITLE) or text(context.get("label"), LONGEST_TITLE)

    @property
    def link_id(self) -> str:
        return identifier(self.part(CLAIM + "resource_link").get("id"))

    @property
    def return_url(self) -> str:
        return self.url(DEEP_LINKING_CLAIM, "deep_link_return_url")

    @property
    def person(self) -> Person:
        return _person(self.claims, "sub", self.claims.get(CLAIM + "roles"), self.part(CLAIM + "custom"))

    @property
    def grade_scopes(self) -> list[str]:
        return [scope for one in list_or_empty(self.part(GRADES_CLAIM).get("scope")) if (scope := identifier(one))]

    def part(self, claim: str) -> Json:
        return object_or_empty(self.claims.get(claim))

    def url(self, claim: str, name: str) -> str:
        return identifier(self.part(claim).get(name), LONGEST_URL)

    def custom(self, name: str) -> str:
        return identifier(self.part(CLAIM + "custom").get(name))


def member_in(entry: Json) -> Person:
    """One of a Names and Roles list."""
    message = object_or_empty(next(iter(list_or_empty(entry.get("message"))), None))
    roles = entry.get("roles") if entry.get("status") in (None, "Active") else []
    return _person(entry, "user_id", roles, object_or_empty(message.get(CLAIM + "custom")))


def _person(fields: Json, id_name: str, roles: object, custom: Json) -> Person:
    first, last = (text(fields.get(name), LONGEST_NAME) for name in ("given_name", "family_name"))
    if not (first or last):
        first, last = split_name(text(fields.get("name"), LONGEST_NAME))
    email = identifier(fields.get("email"), LONGEST_EMAIL).lower()
    names = [role for role in list_or_empty(roles) if isinstance(role, str)]
    return Person(
        subject=identifier(fields.get(id_name)),
        first_name=first,
        last_name=last,
        email=email if is_address(email) else "",
        role=role_of(names),
        is_test_user=TEST_USER in names,
        sections=_section_names(custom.get("sections")),
    )


def role_of(roles: list[str]) -> Role:
    """Only roles in the course count: an institution's Instructor may be a student here.

    The standard still allows a course role's old URN, and its bare name, which Moodle's list of members uses.
    """
    names = {role.removeprefix(MEMBERSHIP).lstrip("#/") for role in roles if role.startswith(MEMBERSHIP)}
    names |= {role.removeprefix(OLD_MEMBERSHIP).replace("/", "#") for role in roles if role.startswith(OLD_MEMBERSHIP)}
    names |= {role for role in roles if role.isalpha()}
    # An assistant is sent as an Instructor too.
    if any(name.rpartition("#")[2].startswith(("TeachingAssistant", "Grader")) for name in names):
        return Role.ASSISTANT
    principals = {name.partition("#")[0] for name in names}
    if "Instructor" in principals:
        return Role.TEACHER
    return Role.STUDENT if "Learner" in principals else Role.NONE


def _section_names(value: object) -> list[str] | None:
    """Canvas sends a list as JSON text. Other platforms send back the variable's name."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if not isinstance(value, list):
        return None
    return [name for one in value[:MOST_SECTION_NAMES] if (name := text(one, LONGEST_SECTION))]


def object_or_empty(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def list_or_empty(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def identifier(value: object, longest: int = LONGEST_ID) -> str:
    """Whole or not at all, since two that were cut short could be equal. Moodle sends some as numbers."""
    found = str(value) if type(value) in (str, int) else ""
    return found if len(found) <= longest and found.isprintable() else ""


def text(value: object, longest: int) -> str:
    """A name to show."""
    found = tidy(value) if isinstance(value, str) else ""
    # Persian and Indic names need the two joiners.
    return "".join(letter for letter in found if letter.isprintable() or letter in "\u200c\u200d")[:longest].strip()
