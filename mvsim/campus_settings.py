"""Checks the settings of campus sign-in, so that a mistake stops the start with one line."""

from importlib.util import find_spec
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.utils.module_loading import import_string


def cas_server(value: str) -> str:
    if not value:
        return ""
    if not value.startswith(("https://", "http://")):
        raise ImproperlyConfigured("MVSIM_CAS_URL must begin with https://.")
    if not find_spec("django_cas_ng"):
        raise ImproperlyConfigured("MVSIM_CAS_URL is set, but the cas extra is missing: pip install '.[cas]'")
    # Without the slash, the client would drop the last part of the path.
    return value.rstrip("/").removesuffix("/login") + "/"


def cas_version(value: str) -> str:
    if value not in ("2", "3"):
        raise ImproperlyConfigured("MVSIM_CAS_VERSION must be 2 or 3.")
    return value


def course_string_mapper(path: str) -> Any:
    try:
        mapper = import_string(path)
    except (ImportError, ValueError, TypeError) as error:
        raise ImproperlyConfigured(f"MVSIM_COURSESTRING_MAPPER cannot be imported: {error}") from None
    if not (hasattr(mapper, "to_dict") and hasattr(mapper, "to_string")):
        raise ImproperlyConfigured("MVSIM_COURSESTRING_MAPPER must name something with to_dict and to_string.")
    return mapper
