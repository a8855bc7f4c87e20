"""The form in which a player writes about their game."""

from typing import Any

from django import forms
from django.core import signing
from django.utils import timezone
from django.utils.translation import gettext as _

from main.models import Game, Reflection
from main.models.games import LONGEST_REFLECTION
from main.reflections import terms
from main.reflections.answers import Answer, answers_in, lines_of, store, version_of
from main.reflections.questions import USUAL, Question, questions_of, usual_question
from main.web.fields import TextArea
from main.web.moments import when


def field_name(key: str) -> str:
    return "text" if key == USUAL else f"answer_{key}"


class ReflectionForm(forms.Form):
    longest = LONGEST_REFLECTION

    version = forms.CharField(required=False)
    """Of the saved text from which the writer began, so that an older tab cannot overwrite a newer one unseen."""

    def __init__(self, game: Game, data: Any = None) -> None:
        super().__init__(data)
        self.game, self.assignment = game, terms.assignment_of(game)
        self.closes = terms.closing_of(game, self.assignment)
        self.has_closed = self.closes is not None and self.closes <= timezone.now()
        self.mark = terms.released_mark(game, self.assignment)
        self.saved = Reflection.objects.filter(game=game).first()
        self.saved_text = self.saved.text if self.saved else ""
        self.saved_version = version_of(self.saved_text)
        self.saved_answers = answers_in(self.saved)
        self.has_conflict = False
        self.questions = questions_of(self.assignment)
        self.lines = lines_of(self.saved, self.questions)
        self.asked = self._asked()
        for key, text in self.asked:
            # No max_length here: a browser would cut pasted text short without a word.
            field = TextArea(9 if len(self.asked) == 1 else 5, label=text, required=False, initial=self._saved(key))
            field.widget.attrs |= {"data-saved": field.initial, "dir": "auto"}
            self.fields[field_name(key)] = field

    def _saved(self, key: str) -> str:
        return self.saved_answers[key].text.strip() if key in self.saved_answers else ""

    def _signer(self) -> signing.Signer:
        return signing.Signer(salt=f"main.reflections.asked:{self.game.pk}")

    def _asked(self) -> list[Question]:
        """The questions as the writer's page had them, since faculty may have changed them while it was open."""
        try:
            return [Question(*one) for one in self._signer().unsign_object(self.data.get("asked", ""))]
        except signing.BadSignature:
            is_from_old_page = "text" in self.data and self.questions[0].key != USUAL
            return [usual_question()] * is_from_old_page + self.questions

    def signed_questions(self) -> str:
        return self._signer().sign_object(self.asked, compress=True)

    def rows(self) -> list[tuple[forms.BoundField, str]]:
        """Each with the words that its saved answer was given to, if the question has been reworded since."""
        worded = {key: answer.question for key, answer in self.saved_answers.items() if key != USUAL}
        return [
            (self[field_name(key)], "" if worded.get(key, text) == text else worded[key]) for key, text in self.asked
        ]

    def _changes(self) -> list[Answer]:
        posted = [one for one in self.asked if field_name(one.key) in self.data]
        typed = [Answer(key, text, self.cleaned_data[field_name(key)]) for key, text in posted]
        return [answer for answer in typed if answer.text != self._saved(answer.key)]

    def clean(self) -> None:
        # A form that changes nothing, as when it is sent twice, is neither late nor in conflict.
        if self.errors or not (changes := self._changes()):
            return
        if self.closes and self.has_closed:
            late = _(
                "This was not saved, because the reflection closed at %s. What you typed is still here. "
                "Copy it somewhere safe, or ask your instructor for more time and then save again."
            )
            raise forms.ValidationError(late % when(self.closes))
        if self.saved_text and self.data.get("version") != self.saved_version:
            self.has_conflict = True
            raise forms.ValidationError(
                _("The version below was saved in the meantime. Take what you need from it, and save again.")
            )
        for answer in changes:
            if len(answer.text) > LONGEST_REFLECTION:
                sizes = {"length": f"{len(answer.text):,}", "most": f"{LONGEST_REFLECTION:,}"}
                message = _("This has %(length)s characters. Shorten it to %(most)s to save it.")
                self.add_error(field_name(answer.key), message % sizes)

    def save(self) -> None:
        """Answers that were left alone keep their question's words, and an unchanged reflection keeps its time."""
        if not (changes := self._changes()):
            return
        answers = self.saved_answers | {answer.key: answer for answer in changes}
        order = dict.fromkeys([*(question.key for question in self.questions), *answers])
        store(self.game, [answers[key] for key in order if key in answers and answers[key].text])
