"""An assignment's reflections as a table: a row for each answer, and one for each student who has written none."""

from collections.abc import Iterator
from datetime import UTC, datetime

from main.models import Assignment, Game
from main.naming import display_name
from main.reflections.answers import lines_of, reflection_on
from main.reflections.papers import Paper, Pile
from main.reflections.questions import Question, questions_of

_ANSWER = ("attempt", "ending", "score", "question_number", "question", "answer", "written")
_MARK = ("mark", "comment", "marked_by", "marked", "changed_since_marked")
HEADINGS = ("username", "name", "section", *_ANSWER, *_MARK)


def rows_of(assignment: Assignment, pile: Pile) -> Iterator[list[object]]:
    yield list(HEADINGS)
    questions = questions_of(assignment)
    for paper in pile.papers:
        who = [paper.student.username, display_name(paper.student), paper.section.name]
        answers = [row for game in paper.games for row in _answers(game, questions)]
        for answer in answers or [[None] * len(_ANSWER)]:
            yield [*who, *answer, *_mark(paper)]


def _answers(game: Game, questions: list[Question]) -> Iterator[list[object]]:
    if not (reflection := reflection_on(game)):
        return
    for number, line in enumerate(lines_of(reflection, questions), start=1):
        asked = [number if line.is_asked else None, line.question, line.text]
        yield [game.attempt, game.ending, round(game.score, 2), *asked, _time(reflection.written)]


def _mark(paper: Paper) -> list[object]:
    if not (mark := paper.mark):
        return [None] * len(_MARK)
    marker = mark.made_by and mark.made_by.username
    return [mark.points, mark.comment, marker, _time(mark.made), "yes" if paper.has_changed else "no"]


def _time(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds")
