"""The lessons that this site can set up, each with its page and its starting states."""

from dataclasses import dataclass
from functools import cached_property

from main.help.manual import Page, files
from main.lessons.catalogue import LESSONS, Lesson
from main.models import State
from main.presentation import picture_of


@dataclass
class ReadyLesson:
    lesson: Lesson
    states: dict[str, State]
    """By key."""

    @property
    def arms(self) -> list[State]:
        return [self.states[key] for key in self.lesson.states]

    @cached_property
    def page(self) -> Page:
        return Page(self.lesson.page)

    @property
    def picture(self) -> str:
        return picture_of(self.arms[-1].configuration, self.arms[-1].key)


def ready_lessons() -> dict[str, ReadyLesson]:
    """By key. One whose engine is not installed, or whose state an admin has deleted, is left out."""
    keys = {key for lesson in LESSONS.values() for key in lesson.state_keys}
    found = State.objects.starting().filter(key__in=keys, course=None).select_related("configuration")
    states = {state.key or "": state for state in found if state.configuration.is_installed}
    return {
        key: ReadyLesson(lesson, states)
        for key, lesson in LESSONS.items()
        if lesson.page in files() and states.keys() >= set(lesson.state_keys)
    }
