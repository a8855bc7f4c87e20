"""The form in which a player writes about their game."""

import hashlib
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from main.models import Game, Reflection
from main.models.games import LONGEST_REFLECTION


def version_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


class ReflectionForm(forms.Form):
    longest = LONGEST_REFLECTION

    # No max_length here: a browser would cut pasted text short without a word.
    text = forms.CharField(required=False, widget=forms.Textarea({"rows": 9}))
    version = forms.CharField(required=False)
    """Of the saved text from which the writer began, so that an older tab cannot overwrite a newer one unseen."""

    def __init__(self, game: Game, data: Any = None) -> None:
        self.game = game
        self.saved = Reflection.objects.filter(game=game).first()
        self.saved_text = self.saved.text if self.saved else ""
        self.saved_version = version_of(self.saved_text)
        self.has_conflict = False
        super().__init__(data, initial={"text": self.saved_text})
        self.fields["text"].label = _("What did you try, what came of it, and what would you do differently?")

    def clean_text(self) -> str:
        text: str = self.cleaned_data["text"].replace("\r\n", "\n")
        self.has_conflict = self.saved_text not in ("", text) and self.data.get("version") != self.saved_version
        if self.has_conflict:
            raise forms.ValidationError(
                _("The version below was saved in the meantime. Take what you need from it, and save again.")
            )
        if len(text) > LONGEST_REFLECTION:
            sizes = {"length": f"{len(text):,}", "most": f"{LONGEST_REFLECTION:,}"}
            raise forms.ValidationError(_("This has %(length)s characters. Shorten it to %(most)s to save it.") % sizes)
        return text

    def save(self) -> None:
        if text := self.cleaned_data["text"]:
            Reflection.objects.update_or_create(game=self.game, defaults={"text": text})
        else:
            Reflection.objects.filter(game=self.game).delete()
