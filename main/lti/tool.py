"""What a platform must know of this site."""

from dataclasses import dataclass
from typing import Any

from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _

from main.lti.claims import DEEP_LINKING, MANAGE_SCOPE, MEMBERS_SCOPE, RESOURCE_LINK, SCORE_SCOPE

NAME = "MVSim"
SCOPES = [MEMBERS_SCOPE, MANAGE_SCOPE, SCORE_SCOPE]
TOOL_CONFIGURATION = "https://purl.imsglobal.org/spec/lti-tool-configuration"
CANVAS = "https://canvas.instructure.com/lti/"
CANVAS_PLACEMENTS = {RESOURCE_LINK: ["course_navigation"], DEEP_LINKING: ["assignment_selection", "link_selection"]}
CANVAS_PARAMETERS = {"sections": "$com.instructure.User.sectionNames"}
# Otherwise MVSim is in the menu of every course on the campus. Canvas has two names for this setting.
HIDDEN_IN_KEY = {"default": "disabled"}
HIDDEN_IN_REGISTRATION = {CANVAS + "course_navigation/default_enabled": False}


@dataclass(frozen=True)
class Tool:
    site: str
    """Such as https://mvsim.example.edu."""

    @property
    def domain(self) -> str:
        return self.site.partition("://")[2]

    @property
    def login_url(self) -> str:
        return self.site + reverse("lti_login")

    @property
    def launch_url(self) -> str:
        return self.site + reverse("lti_launch")

    @property
    def keys_url(self) -> str:
        return self.site + reverse("lti_keys")

    def registration_url(self, secret: str) -> str:
        return self.site + reverse("lti_register", query={"link": secret})

    def registration(self, is_canvas: bool) -> dict[str, Any]:
        """For dynamic registration."""
        messages: list[dict[str, Any]] = [
            {"type": kind, "target_link_uri": self.launch_url, "label": NAME}
            | ({"placements": placements} if is_canvas else {})
            | (HIDDEN_IN_REGISTRATION if is_canvas and kind == RESOURCE_LINK else {})
            for kind, placements in CANVAS_PLACEMENTS.items()
        ]
        for_canvas = {"custom_parameters": CANVAS_PARAMETERS, CANVAS + "privacy_level": "public"}
        return {
            "application_type": "web",
            "grant_types": ["client_credentials", "implicit"],
            "response_types": ["id_token"],
            "token_endpoint_auth_method": "private_key_jwt",
            "client_name": NAME,
            "initiate_login_uri": self.login_url,
            "redirect_uris": [self.launch_url],
            "jwks_uri": self.keys_url,
            "logo_uri": self.site + static("site/logo.svg"),
            "scope": " ".join(SCOPES),
            TOOL_CONFIGURATION: {
                "domain": self.domain,
                "target_link_uri": self.launch_url,
                "description": _description(),
                "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
                "messages": messages,
                **(for_canvas if is_canvas else {}),
            },
        }

    def canvas_key(self) -> dict[str, Any]:
        """For a developer key's Paste JSON method."""
        placements = [
            {"placement": placement, "message_type": kind, "target_link_uri": self.launch_url, "text": NAME}
            | (HIDDEN_IN_KEY if kind == RESOURCE_LINK else {})
            for kind, names in CANVAS_PLACEMENTS.items()
            for placement in names
        ]
        extension = {"platform": "canvas.instructure.com", "domain": self.domain, "privacy_level": "public"}
        return {
            "title": NAME,
            "description": _description(),
            "oidc_initiation_url": self.login_url,
            "target_link_uri": self.launch_url,
            "public_jwk_url": self.keys_url,
            "scopes": SCOPES,
            "custom_fields": CANVAS_PARAMETERS,
            "extensions": [extension | {"settings": {"text": NAME, "placements": placements}}],
        }


def _description() -> str:
    return _("Classroom simulations, played turn by turn")
