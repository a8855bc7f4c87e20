from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db.models import QuerySet

from engine.registry import UnknownEngine
from engine.text import counted
from main.debrief.match_replay import replay_match
from main.debrief.replay import replay
from main.models import Game, Match, Room
from main.models.games import GameQuerySet


class Command(BaseCommand):
    help = (
        "Recompute a game from its seed and moves and confirm every State, or name the first difference and exit 1. "
        "A game that was played live is confirmed with its whole table."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("game", nargs="?", type=int, metavar="GAME", help="the number in its address, /games/12/")
        parser.add_argument("--room", type=int, help="replay every table of the room with this number in its address")
        parser.add_argument("--all", action="store_true", dest="every", help="replay every game")

    def handle(self, *args: Any, game: int | None, room: int | None, every: bool, **options: Any) -> None:
        if [game is not None, room is not None, every].count(True) != 1:
            raise CommandError("Give either a game's number or --all, or a room's number with --room.")
        games, matches = _chosen(game, room)
        alone, tables = list(games.alone()), list(matches)
        checks = [(f"Game {one.pk}", partial(replay, one)) for one in alone]
        failed = 0
        for name, check in checks + [(_name_of(one), partial(replay_match, one.pk)) for one in tables]:
            if fault := _fault(check):
                failed += 1
                self.stdout.write(f"{name} {fault}")
        counts = [counted(len(alone), "game")] if alone or (every and not tables) else []
        counts += [counted(len(tables), "table")] if tables or not counts else []
        if failed:
            raise CommandError(f"{failed:,} of {' and '.join(counts)} could not be confirmed.")
        turns = [one.turn for one in alone] + list(
            Game.objects.filter(match__in=matches).values_list("turn", flat=True)
        )
        confirmed = counted(sum(turns) + len(turns), "State")
        if tables:
            confirmed += f" and {counted(sum(one.step + 1 for one in tables), 'step')}"
        subject = " and ".join(counts) if game is None else _name_of(tables[0]) if tables else f"Game {game}"
        self.stdout.write(f"{subject}: {confirmed} confirmed.")


def _chosen(game: int | None, room: int | None) -> tuple[GameQuerySet, QuerySet[Match]]:
    games, matches = Game.objects.order_by("pk"), Match.objects.order_by("room", "number")
    if game is not None:
        if not games.filter(pk=game).exists():
            raise CommandError(f"There is no game {game}. A game's number is in its address, as in /games/12/.")
        return games.filter(pk=game), matches.filter(games=game)
    if room is not None:
        if not Room.objects.filter(pk=room).exists():
            raise CommandError(f"There is no room {room}. A room's number is in its address, as in /rooms/12/.")
        return games.none(), matches.filter(room=room)
    return games, matches


def _name_of(match: Match) -> str:
    return f"Table {match.number} of room {match.room_id}"


def _fault(check: Callable[[], object]) -> str:
    try:
        difference = check()
    except UnknownEngine as error:
        return f"cannot be replayed: {error}"
    return f"differs at {difference}" if difference else ""
