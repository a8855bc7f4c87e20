"""Form fields that several pages share."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from engine.files import LARGEST_FILE, UnreadableFile, decode
from main.models.games import LONGEST_GAME_NAME
from main.naming import is_visible
from main.web.moments import MomentField

__all__ = ["MomentField", "NameField", "TextArea", "TextFileField"]


class TextArea(forms.CharField):
    def __init__(self, rows: int, **kwargs: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": rows}), **kwargs)

    def to_python(self, value: Any) -> str:
        """Browsers send CRLF, which would make untouched text differ from what is stored."""
        return (super().to_python(value) or "").replace("\r\n", "\n")


class NameField(forms.CharField):
    def __init__(self, max_length: int = LONGEST_GAME_NAME, **kwargs: Any) -> None:
        super().__init__(label=_("Name"), max_length=max_length, **kwargs)

    def validate(self, value: str) -> None:
        super().validate(value)
        if not is_visible(value):
            raise forms.ValidationError(_("A name needs something visible in it."))


class TextFileField(forms.FileField):
    """Gives the file's text, however it was encoded."""

    def clean(self, data: Any, initial: Any = None) -> str:
        upload = super().clean(data, initial)
        try:
            return decode(upload.read(LARGEST_FILE + 1)) if upload else ""
        except UnreadableFile as error:
            raise forms.ValidationError(list(error.problems)) from None
