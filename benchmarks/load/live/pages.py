"""What a room's open pages do, as the scripts in static/live/ have them. Django must be set up before this."""

import asyncio
import html
import json
import random
import re
import time
from collections.abc import AsyncIterator, Coroutine, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from django.urls import reverse

from benchmarks.load.browser import Answer, Failure, Fields
from benchmarks.load.live.client import Client
from main.matches.tokens import token_for
from main.models import Room

FIRST_POLL_SECONDS = 0.9
"""As in static/live/poll.js."""
FIRST_FORECAST_SECONDS = (2.0, 8.0)
"""As in static/site/play.js."""
REDRAW_SECONDS, RESTS_FOR_A_REDRAW = 5.0, 5
"""As in static/live/room.js."""
PLANS_ARE_SENT = (5.0, 0.5)
"""Between these numbers of seconds before the round closes."""
HOURS = range(1, 9)

RESULT, POLL, PAGE, PLAN = "**From a round's close to its result**", "A poll", "The next round's page", "Sending a plan"


@dataclass
class Lesson:
    """What all the pages share."""

    room: Room
    rounds: int
    edits: int
    advances: list[float] = field(default_factory=list)
    """When the instructor is to close each round, in a room without a timer."""
    errors: list[str] = field(default_factory=list)

    @contextmanager
    def noting_failure(self) -> Iterator[None]:
        try:
            yield
        except Failure as failure:
            self.errors.append(str(failure))

    async def polls(self, client: Client, address: str) -> AsyncIterator[dict[str, Any]]:
        """The next poll waits until the last answer has been dealt with."""
        await asyncio.sleep(random.uniform(0, again := FIRST_POLL_SECONDS))
        while True:
            began, answer = time.monotonic(), None
            with self.noting_failure():
                answer = json.loads((await client.ask(POLL, address)).text)
            if answer:
                again = answer["again"]
                yield answer
            await asyncio.sleep(max(again - (time.monotonic() - began), again / 3))


class Page:
    """The game page of one round."""

    def __init__(self, answer: Answer, lesson: Lesson) -> None:
        self.counters = json.loads(_attribute(answer, "data-counters"))
        self.step = int(_attribute(answer, "data-step"))
        self.address, self.poll = _attribute(answer, "data-page"), _attribute(answer, "data-poll")
        left = self.counters["left"]
        self.closes: float = lesson.advances[self.step] if left is None else self.counters["at"] / 1000 + left
        """By the server's clock, which is this machine's."""
        self.form = answer.fields("plan")


class Student:
    def __init__(self, client: Client, user_id: int, lesson: Lesson) -> None:
        self.client, self.user_id, self.lesson = client, user_id, lesson
        self.acknowledged: dict[int, int] = {}
        """By step, the hours of fishing in the plan that the server said it had."""
        self._work: list[asyncio.Task[None]] = []

    async def attend(self) -> None:
        with self.lesson.noting_failure():
            page = await self._wait_in_the_lobby()
            while page.step < self.lesson.rounds:
                self._meanwhile(self._decide(page))
                closed, page = page, await self._next_page(page)
                if page.step != closed.step + 1:
                    raise Failure("A page skipped a round.")
                self.client.timings[RESULT].append(time.time() - closed.closes)
        await asyncio.gather(*self._work)

    async def _wait_in_the_lobby(self) -> Page:
        async for answer in self.lesson.polls(self.client, reverse("live_poll", args=[token_for(self.lesson.room)])):
            if answer["status"] != Room.Status.LOBBY:
                break
        lobby = reverse("room_lobby", args=[self.lesson.room.pk])
        game = (await self.client.ask("Leaving the lobby", lobby, expect=(302,), script=False)).headers["Location"]
        return Page(await self.client.ask("The first page", game, script=False), self.lesson)

    async def _next_page(self, page: Page) -> Page:
        async for answer in self.lesson.polls(self.client, page.poll):
            if answer["at"] > page.counters["at"] and answer.get("version") not in (None, page.counters["version"]):
                break
        return Page(await self.client.ask(PAGE, page.address), self.lesson)

    def _meanwhile(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        async def noting_failure() -> None:
            with self.lesson.noting_failure():
                await work

        self._work.append(task := asyncio.create_task(noting_failure()))
        return task

    async def _decide(self, page: Page) -> None:
        if not page.form:
            raise Failure("A page had no form.")
        hours, sending = random.choice(HOURS), page.closes - random.uniform(*PLANS_ARE_SENT)
        plan = [(name, str(hours) if name == "hours_fishing" else value) for name, value in page.form]
        forecasts = self._meanwhile(self._ask_for_forecasts(page, plan, sending))
        await asyncio.sleep(sending - time.time())
        # The server checks a plan whose forecast has not been seen, and sends a risky one back to be confirmed.
        has_seen = forecasts.done() and self.lesson.edits
        for flags in ("receipt",) if has_seen else ("ask_if_risky&receipt", "receipt"):
            if (await self.client.ask(PLAN, f"{page.address}turn/?{flags}", plan)).text.startswith("{"):
                break
        self.acknowledged[page.step] = hours

    async def _ask_for_forecasts(self, page: Page, plan: Fields, sending: float) -> None:
        """For the form as it opens, and after each edit."""
        first = time.time() + random.uniform(*FIRST_FORECAST_SECONDS)
        edits = sorted(random.uniform(first, sending) for _edit in range(self.lesson.edits))
        for moment in [first, *edits] if first < sending else []:
            await asyncio.sleep(moment - time.time())
            await self.client.ask("The forecast", f"{page.address}forecast/", page.form if moment == first else plan)


async def watch(client: Client, lesson: Lesson, route: str, kind: str) -> None:
    """The projector or the instructor's view, until it is cancelled."""
    room, version, drawn, rest = lesson.room, "", 0.0, 0.0
    address = reverse(route, args=[room.course_id, room.pk], query={"part": ""})
    async for answer in lesson.polls(client, reverse("live_poll", args=[token_for(room, is_host=True)])):
        began = time.monotonic()
        if began - drawn > (rest if answer["version"] != version else REDRAW_SECONDS):
            with lesson.noting_failure():
                await client.ask(kind, address)
            version, drawn = answer["version"], time.monotonic()
            rest = min(RESTS_FOR_A_REDRAW * (drawn - began), REDRAW_SECONDS)


def _attribute(page: Answer, name: str) -> str:
    if not (found := re.search(rf""" {name}=(["'])(.*?)\1""", page.text)):
        raise Failure(f"A page had no {name}.")
    return html.unescape(found[2])
