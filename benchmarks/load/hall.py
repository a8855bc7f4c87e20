"""A class and its instructor, each acting to a timetable. Django must be set up before this is imported."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from django.db import connection

from benchmarks.load.browser import Browser, Timing
from benchmarks.load.people import Instructor, Student, new_assignment, playtests
from main.models import Assignment, Game, Job, State

# As often as static/site/live.js and jobs.js ask.
LIVE_VIEW_SECONDS, JOB_PAGE_SECONDS = 10.0, 3.0
TYPING_SHARE = 0.6
"""Of a season's time."""
LOOKERS_FOR_A_DOWNLOAD = 4
SECONDS_TO_START_EXPERIMENTS = 10.0

Timetable = tuple[Callable[[], None], Sequence[float]]
"""Something to do, and the seconds after the start at which to do it."""


@dataclass
class Spell:
    timings: list[Timing]
    seconds: float
    missed: int
    """Actions that were still not begun at the end, because earlier answers were late."""


class Hall:
    def __init__(self, port: int, size: int) -> None:
        self.timings: list[Timing] = []
        self.errors: list[str] = []
        assignment, browser = new_assignment(), partial(Browser, port, self.timings)
        self.instructor = Instructor(browser(), browser(), assignment)
        self.students = [Student(number, browser(), assignment) for number in range(size)]
        self.experiments: list[tuple[float, float]] = []
        """When each student who got a result opened the form, and when they saw the result."""

    def join(self, seconds: float) -> Spell:
        gap = seconds / len(self.students)
        return self._run([(student.join, [student.number * gap]) for student in self.students], seconds)

    def play(self, seconds: float, every: float, forecasts: int, lookers: int = 0, experimenters: int = 0) -> Spell:
        """Debriefs and experiments both begin after a third of the time, and debriefs go on for a third."""
        gap = every / len(self.students)
        timetables: list[Timetable] = [
            (
                partial(student.play_season, forecasts, TYPING_SHARE * every),
                _moments(student.number * gap, every, seconds),
            )
            for student in self.students
        ]
        third, size = seconds / 3, len(self.students)
        for place in range(lookers):
            look = partial(self.students[place * size // lookers].look_back, place % LOOKERS_FOR_A_DOWNLOAD == 0)
            timetables.append((look, [third + third * place / lookers]))
        mod10 = Assignment.objects.get(state__key="mod10-1/shuffled").state_id
        for place in range(experimenters):
            run = partial(self._experiment, self.students[-1 - place * size // experimenters], mod10)
            timetables.append((run, [third + SECONDS_TO_START_EXPERIMENTS * place / experimenters]))
        timetables.append((self.instructor.watch_playtest, _moments(0, JOB_PAGE_SECONDS, seconds)))
        spell = self._run(timetables, seconds)
        # The last seasons begin at the end, and their typing is no delay of the server's.
        spell.seconds = max(seconds, spell.seconds - TYPING_SHARE * every)
        return spell

    def acknowledged(self) -> Counter[tuple[int, int]]:
        return Counter(turn for student in self.students for turn in student.acknowledged)

    def storage_faults(self) -> list[str]:
        """Where the database disagrees with what students were told."""
        told = self.acknowledged()
        stored = Counter(State.objects.filter(game__isnull=False, turn__gt=0).values_list("game", "turn"))
        played = Counter(game for game, _turn in stored.elements())
        counts = {
            "acknowledged turns are not stored": len(told - stored),
            "turns are stored without having been acknowledged, or twice": len(stored - Counter(set(told))),
            "games are not at their last stored turn": sum(
                turn != played[game] for game, turn in Game.objects.values_list("pk", "turn")
            ),
            "jobs failed": Job.objects.filter(status=Job.Status.FAILED).count(),
        }
        return [f"{count} {fault}" for fault, count in counts.items() if count]

    def playtests_done(self) -> float:
        """A part of one counts as its fraction."""
        jobs = playtests().values_list("status", "progress")
        return sum(1.0 if status == Job.Status.DONE else progress for status, progress in jobs)

    def _experiment(self, student: Student, state_id: int) -> None:
        began = time.monotonic()
        student.experiment(state_id)
        self.experiments.append((began, time.monotonic()))

    def _run(self, timetables: list[Timetable], seconds: float) -> Spell:
        """A slow answer does not move later actions back, so a slow server is not spared its load."""
        self.timings.clear()
        start, missed = time.monotonic(), []

        def follow(action: Callable[[], None], moments: Sequence[float]) -> None:
            for moment in moments:
                if time.monotonic() > start + seconds and moment != moments[0]:
                    missed.append(moment)
                    continue
                time.sleep(max(0.0, start + moment - time.monotonic()))
                try:
                    action()
                except Exception as error:
                    self.errors.append(f"{type(error).__name__}: {error}")
            connection.close()

        watching = (self.instructor.watch_class, _moments(0, LIVE_VIEW_SECONDS, seconds))
        threads = [threading.Thread(target=follow, args=one, daemon=True) for one in [watching, *timetables]]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        return Spell(list(self.timings), max(seconds, time.monotonic() - start), len(missed))


def _moments(first: float, every: float, end: float) -> list[float]:
    return [moment for count in range(int(end / every) + 1) if (moment := first + count * every) < end]
