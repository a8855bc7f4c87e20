from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from engine.registry import UnknownEngine
from engine.text import counted
from main.debrief.replay import replay
from main.models import Game


class Command(BaseCommand):
    help = "Recompute a game from its seed and moves and confirm every State, or name the first difference and exit 1."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("game", nargs="?", type=int, metavar="GAME", help="the number in its address, /games/12/")
        parser.add_argument("--all", action="store_true", dest="every", help="replay every game")

    def handle(self, *args: Any, game: int | None, every: bool, **options: Any) -> None:
        if every == (game is not None):
            raise CommandError("Give either a game's number or --all.")
        games = Game.objects.order_by("pk") if game is None else Game.objects.filter(pk=game)
        if not every and not games.exists():
            raise CommandError(f"There is no game {game}. A game's number is in its address, as in /games/12/.")
        replayed = failed = states = 0
        for one in games:
            replayed, states = replayed + 1, states + one.turn + 1
            if fault := _fault(one):
                failed += 1
                self.stdout.write(f"Game {one.pk} {fault}")
        if failed:
            raise CommandError(f"{failed:,} of {counted(replayed, 'game')} could not be confirmed.")
        self.stdout.write(
            f"{counted(replayed, 'game') if every else f'Game {game}'}: {counted(states, 'State')} confirmed."
        )


def _fault(game: Game) -> str:
    try:
        difference = replay(game)
    except UnknownEngine as error:
        return f"cannot be replayed: {error}"
    return f"differs at {difference}" if difference else ""
