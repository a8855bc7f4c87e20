"""How a room stands, for its instructor and the projector. It takes a fixed number of queries and reads no blob."""

import math
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from engine.variables import Variable
from main.configurations.rules import rules_of
from main.live.durations import as_clock, extra_time, in_words
from main.live.switches import switches_in_words, switches_of
from main.live.table_lines import MEAN_SCORE
from main.matches import attendance, audience, seating
from main.matches.presence import is_gone
from main.matches.record import holds_plans
from main.models import Attendee, ChatLine, Match, MatchStep, Room, Seat
from main.naming import display_name, name_from
from main.presentation.places import bot_title

MOST_CHAT_LINES = 100
TOGETHER = timedelta(seconds=3)
"""Deadlines this close are shown as one."""
_NAME = ("first_name", "last_name", "username")


class Sitter(NamedTuple):
    name: str
    standing: str
    """One of: bot, removed, out, finished, gone, decided, awaited, watching."""
    seat: Seat
    user_id: int | None = None


class Said(NamedTuple):
    table: int
    name: str
    text: str


class TableRow(NamedTuple):
    match: Match
    sitters: list[Sitter]

    @property
    def students(self) -> list[Sitter]:
        return [one for one in self.sitters if one.user_id]


@dataclass
class Overview:
    room: Room

    def __post_init__(self) -> None:
        # Taken before anything is read: a control acts only on the rounds that were open by then.
        self.now = timezone.now()
        self.engine = rules_of(self.room.rulebook_id).engine
        self.holds_plans = holds_plans(self.engine, self.room.table_size)

    @cached_property
    def attendees(self) -> list[Attendee]:
        everyone = attendance.present(self.room).select_related("user")
        return sorted(everyone, key=lambda one: display_name(one.user).casefold())

    @cached_property
    def removed(self) -> dict[int, str]:
        removed = self.room.attendees.filter(is_removed=True).select_related("user")
        return {one.user_id: display_name(one.user) for one in removed}

    @cached_property
    def absent(self) -> list[str]:
        """The students whom the room is for, and who have not come in."""
        students = audience.students_for(self.room).filter(is_active=True).exclude(attendances__room=self.room)
        return sorted((name_from(*name) for name in students.values_list(*_NAME)), key=str.casefold)

    @property
    def table_count(self) -> int:
        """If the game began now."""
        return len(seating.dealt(self.attendees, self.places))

    @cached_property
    def rules(self) -> list[str]:
        """The switches as they are set, in words."""
        return switches_in_words(self.room)

    @property
    def has_switches(self) -> bool:
        return bool(switches_of(self.room, self.room.table_size))

    @property
    def charts(self) -> list[Variable]:
        """What the projector can draw, the usual one first. For students who play alone, that is their score."""
        figures = list(self.engine.table_figures)
        return [MEAN_SCORE, *figures[:1]] if self.room.table_size == 1 or not figures else figures

    @property
    def places(self) -> int:
        """For students, at one table."""
        return self.room.table_size - len(self.room.house_bots)

    @cached_property
    def tables(self) -> list[TableRow]:
        matches = {match.pk: match for match in self.room.matches.all()}
        seats = Seat.objects.filter(match__room=self.room).select_related("game__player")
        own = [field.name for field in Seat._meta.concrete_fields]
        sitters = defaultdict(list)
        for seat in seats.only(*own, "game__length", *(f"game__player__{name}" for name in _NAME)):
            if match := matches.get(seat.match_id):
                sitters[match.pk].append(self._sitter(match, seat))
        return [TableRow(match, sitters[match.pk]) for match in matches.values()]

    def _sitter(self, match: Match, seat: Seat) -> Sitter:
        if seat.game is None:
            return Sitter(_("Bot: %s") % bot_title(seat.bot) if seat.bot else _("Bot"), "bot", seat)
        standings = {
            "removed": seat.game.player_id in self.removed,
            "finished": match.is_finished,
            "out": seat.is_out,
            "decided": seat.has_decided,
            "gone": is_gone(seat, self.room, self.room.paused_at or self.now),
            "awaited": seat.is_to_move,
        }
        standing = next((name for name, holds in standings.items() if holds), "watching")
        return Sitter(display_name(seat.game.player), standing, seat, seat.game.player_id)

    def named(self, *standings: str) -> list[str]:
        names = (one.name for table in self.tables for one in table.sitters if one.standing in standings)
        return sorted(names, key=str.casefold)

    @cached_property
    def running(self) -> list[Match]:
        return [table.match for table in self.tables if not table.match.is_finished]

    @property
    def round_words(self) -> str:
        """The round that is open, or the span of them. Only a length that the students know is given."""
        numbers = [match.rounds + 1 for match in self.running]
        if not numbers:
            return _("The game is over")
        span = "–".join(map(str, sorted({min(numbers), max(numbers)})))
        words = {"round": _(self.engine.round_name), "number": span}
        length = next((one.seat.game.length for row in self.tables for one in row.sitters if one.seat.game), None)
        if length:
            return _("%(round)s %(number)s of %(length)d") % (words | {"length": length})
        return _("%(round)s %(number)s") % words

    @cached_property
    def in_second_stage(self) -> int:
        """The tables that have played a part of their round, such as a vote."""
        latest = MatchStep.objects.filter(match__room=self.room, match__is_finished=False, number=F("match__step"))
        return latest.filter(is_between_rounds=False).count() if self.holds_plans else 0

    @property
    def failed(self) -> list[str]:
        return [str(match.number) for match in self.running if match.has_failed]

    @cached_property
    def deadlines(self) -> list[datetime]:
        return sorted(match.deadline for match in self.running if match.deadline)

    @property
    def has_one_deadline(self) -> bool:
        return self.deadlines[-1] - self.deadlines[0] <= TOGETHER

    @property
    def seconds_left(self) -> float:
        """At the table that has most."""
        return max(0.0, (self.deadlines[-1] - (self.room.paused_at or self.now)).total_seconds())

    @property
    def clock_text(self) -> str:
        return as_clock(math.ceil(self.seconds_left))

    @property
    def extra_words(self) -> str:
        return in_words(extra_time(self.room.seconds or 0))

    @property
    def timer_words(self) -> str:
        return in_words(self.room.seconds) if self.room.seconds else ""

    @cached_property
    def chat(self) -> list[Said]:
        """The latest lines of all tables, the newest first."""
        lines = ChatLine.objects.filter(match__room=self.room).order_by("-pk")
        rows = lines.values_list("match__number", "text", *(f"game__player__{name}" for name in _NAME))
        return [Said(table, name_from(*name), text) for table, text, *name in rows[:MOST_CHAT_LINES]]
