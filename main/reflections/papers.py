"""What a marker goes through: each student's games of one assignment, with their reflections and their mark."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from django.contrib.auth.models import User

from main.access import Staff
from main.models import Assignment, CourseSection, Game, Mark, Reflection
from main.people.students import students_by_section
from main.reflections.answers import reflection_on, version_of_all


@dataclass
class Paper:
    student: User
    section: CourseSection
    games: list[Game]
    mark: Mark | None
    is_excused: bool

    @cached_property
    def reflections(self) -> list[Reflection]:
        return [one for game in self.games if (one := reflection_on(game)) and one.text]

    @cached_property
    def version(self) -> str:
        return version_of_all(self.games)

    @property
    def is_marked(self) -> bool:
        """A comment alone is not a mark."""
        return self.mark is not None and self.mark.points is not None

    @property
    def has_changed(self) -> bool:
        """Whether the answers are no longer those that the marker read."""
        if not self.mark or not self.is_marked:
            return False
        if self.mark.version_read:
            return self.mark.version_read != self.version
        return any(one.written > self.mark.made for one in self.reflections)

    @property
    def needs_marking(self) -> bool:
        return self.has_changed or (bool(self.reflections) and not self.is_marked)


@dataclass
class Pile:
    papers: list[Paper]

    @property
    def to_mark(self) -> list[Paper]:
        return [paper for paper in self.papers if paper.needs_marking]

    @property
    def marked(self) -> int:
        return sum(paper.is_marked and not paper.has_changed for paper in self.papers)

    @property
    def total(self) -> int:
        """Leaves out those who have written nothing and have no mark."""
        return self.marked + len(self.to_mark)

    def next_to_mark(self, after: Paper) -> Paper | None:
        """Going round to the top again."""
        at = self.papers.index(after)
        return next((one for one in self.papers[at + 1 :] + self.papers[:at] if one.needs_marking), None)


def pile_of(staff: Staff, assignment: Assignment, section_id: int | None = None) -> Pile:
    """In order of section and family name. It takes the same few queries however many students there are."""
    games: dict[int, list[Game]] = defaultdict(list)
    counted = assignment.counted_games().select_related("reflection").defer("briefing", "plans")
    for game in counted.order_by("attempt", "pk"):
        games[game.player_id].append(game)
    marks = {mark.student_id: mark for mark in assignment.marks.select_related("made_by")}
    table, papers = assignment.terms_table(), []
    for section, students in students_by_section(staff.course).items():
        for student in students if staff.covers(section.pk) and section_id in (None, section.pk) else ():
            terms, mark = table.of(section.pk, student.pk), marks.get(student.pk)
            if games[student.pk] or mark or not terms.is_left_out:
                papers.append(Paper(student, section, games[student.pk], mark, terms.is_excused))
    return Pile(papers)
