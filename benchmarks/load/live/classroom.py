"""A class in a room of its own, and the check of what it left in the database. Django must be set up before this."""

import asyncio
import time
from collections import Counter, defaultdict

from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from benchmarks.load.live.client import Client, Timings
from benchmarks.load.live.pages import Lesson, Student, watch
from benchmarks.site import cookies_of
from main.matches import attendance, clock, seating
from main.models import Game, MatchStep, Room, State, Submission
from main.models.courses import create_course

TABLE_SIZE = 5
SPARE_SECONDS = 120
"""For which the students wait, beyond the time of their rounds."""


class Classroom:
    def __init__(self, port: int, size: int, rounds: int, seconds: int, edits: int, is_by_hand: bool = False) -> None:
        self.timings: Timings = defaultdict(list)
        self.seconds, self.limit = seconds, rounds * seconds + SPARE_SECONDS
        with transaction.atomic():
            course = create_course(f"A room of {size}")
            host, *users = User.objects.bulk_create(User(username=f"{course.pk}-{at}") for at in range(size + 1))
            course.group.user_set.add(host, *users)
            course.faculty_group.user_set.add(host)
            lake = State.objects.get(key="village-2/shared-lake")
            pacing, timer = (Room.Pacing.HOST, None) if is_by_hand else (Room.Pacing.TIMER, seconds)
            room = seating.new_room(host, course, lake, table_size=TABLE_SIZE, pacing=pacing, seconds=timer)
            room.save()
            attendance.add_course(room)
            self.lesson = Lesson(room, rounds, edits)
            self.instructor = Client(port, cookies_of(host), self.timings)
            self.students = [Student(Client(port, cookies_of(one), self.timings), one.pk, self.lesson) for one in users]

    def play(self) -> float:
        """Gives the share of a core that the load itself took."""
        began, cpu_before = time.monotonic(), time.process_time()
        try:
            asyncio.run(asyncio.wait_for(self._play(), self.limit))
        except TimeoutError:
            self.lesson.errors.append(f"The rounds were not over after {self.limit} s.")
        own_share = (time.process_time() - cpu_before) / (time.monotonic() - began)
        clock.pause(self.lesson.room)
        return own_share

    async def _play(self) -> None:
        room, screens = self.lesson.room, {"projector": "The projector", "room": "The instructor's view"}
        watching = [asyncio.create_task(watch(self.instructor, self.lesson, *screen)) for screen in screens.items()]
        if not room.seconds:
            self.lesson.advances = [time.time() + self.seconds * (1 + step) for step in range(self.lesson.rounds + 1)]
        try:
            attending = asyncio.gather(*(student.attend() for student in self.students))
            with self.lesson.noting_failure():
                control = reverse("control_room", args=[room.course_id, room.pk])
                await self.instructor.ask("Dealing the tables", control, [("action", "begin")], expect=(302,))
                for moment in self.lesson.advances[:-1]:
                    await asyncio.sleep(moment - time.time())
                    advance = [("action", "advance"), ("seen_at", timezone.now().isoformat())]
                    await self.instructor.ask("Advancing", control, advance, expect=(302,))
            await attending
        finally:
            for task in watching:
                task.cancel()
            for client in (self.instructor, *(student.client for student in self.students)):
                client.close()

    def acknowledged(self) -> Counter[tuple[int, int, float]]:
        """Each plan that the server said it had, as the student, the step and the hours of fishing."""
        return Counter((one.user_id, *plan) for one in self.students for plan in one.acknowledged.items())

    def storage_faults(self) -> list[str]:
        """Where the database disagrees with what students were told."""
        room, told = self.lesson.room, self.acknowledged()
        games = Game.objects.filter(match__room=room)
        player_at = {(match, seat): player for match, seat, player in games.values_list("match", "seat", "player")}
        stored = Counter(
            (player_at[plan.match_id, plan.seat], plan.step, plan.decisions["hours_fishing"])
            for plan in Submission.objects.filter(match__room=room)
        )
        played = Counter(
            (player_at[step.match_id, move["seat"]], step.number - 1, move["decisions"]["hours_fishing"])
            for step in MatchStep.objects.filter(match__room=room).only("match", "number", "moves")
            for move in step.moves
            if move["by"] == "student"
        )
        turns = Counter(State.objects.filter(game__in=games, turn__gt=0).values_list("game", flat=True))
        counts = {
            "plans were never acknowledged": len(self.students) * self.lesson.rounds - told.total(),
            "acknowledged plans are not stored": (told - stored).total(),
            "acknowledged plans were not played": (told - played).total(),
            "plans are stored or played without having been acknowledged, or twice": ((stored | played) - told).total(),
            "games lack a turn for some step of their table, or have two": sum(
                not turn == step == turns[game] for game, turn, step in games.values_list("pk", "turn", "match__step")
            ),
        }
        return [f"{count} {fault}" for fault, count in counts.items() if count]
