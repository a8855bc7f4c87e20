"""What a Reflection holds. An answer keeps its question as the writer read it, so no later edit can mislabel it."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from main.models import Game, Reflection
from main.reflections.questions import USUAL, Question, usual_question


class Answer(NamedTuple):
    key: str
    question: str
    text: str


class Line(NamedTuple):
    """A question and its answer, for a reader."""

    question: str
    text: str
    """Empty if it was not answered."""
    is_asked: bool
    """False once the question has been removed."""
    is_reworded: bool = False


def version_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def reflection_on(game: Game) -> Reflection | None:
    return getattr(game, "reflection", None)


def answers_in(reflection: Reflection | None) -> dict[str, Answer]:
    """By key."""
    if not reflection or not reflection.text:
        return {}
    answers = [Answer(**one) for one in reflection.answers] or [Answer(*usual_question(), reflection.text)]
    return {answer.key: answer for answer in answers}


def lines_of(reflection: Reflection | None, questions: Sequence[Question]) -> list[Line]:
    """In the order of today's questions, and then the answers to those that were removed."""
    answers, lines = answers_in(reflection), []
    for key, text in questions:
        answer = answers.pop(key, Answer(key, text, ""))
        lines.append(Line(answer.question, answer.text, True, key != USUAL and answer.question != text))
    return lines + [Line(answer.question, answer.text, False) for answer in answers.values()]


def is_complete(reflection: Reflection | None, questions: Sequence[Question]) -> bool:
    return answers_in(reflection).keys() >= {question.key for question in questions}


def store(game: Game, answers: Sequence[Answer]) -> None:
    if not answers:
        Reflection.objects.filter(game=game).delete()
    elif [answer.key for answer in answers] == [USUAL]:
        Reflection.objects.update_or_create(game=game, defaults={"text": answers[0].text, "answers": []})
    else:
        whole = "\n\n".join(f"{answer.question}\n{answer.text}" for answer in answers)
        fields = {"text": whole, "answers": [answer._asdict() for answer in answers]}
        Reflection.objects.update_or_create(game=game, defaults=fields)


def version_of_all(games: Iterable[Game]) -> str:
    """Changes when any answer about one of these games does."""
    texts = [(game.pk, key, one.text) for game in games for key, one in answers_in(reflection_on(game)).items()]
    return version_of(repr(sorted(texts)))
