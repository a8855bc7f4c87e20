"""One game of Mod10 written out, a row for each turn and for each triplet."""

from engine.contract import Bot, Engine, State
from engine.lab.report import Cell, Sheet
from engine.mod10.rules import Game
from engine.table import Table
from engine.units import quantity

COLUMNS = ("Turn", "Pile", "Deck", "Cards, newest last")


def trace(engine: Engine, start: State, bot: Bot, seed: int) -> Sheet:
    table = Table.begin(engine, start, seed)
    game = Game(table.state)
    piles = "; ".join(" ".join(pile) or "gone" for pile in game.piles)
    note = f"The piles at the start: {piles}.\nThe deck, from the top: {' '.join(game.deck)}."
    table.play_out(lambda _state, _seat: bot)

    rows = [_row(game)]
    for move in table.moves:
        for played in game.follow(move["decisions"]):
            if played["move"] == "deal":
                rows.append(_row(game))
            else:
                left = " ".join(game.pile) or "nothing"
                rows.append(
                    [None, None, len(game.deck), f"  takes {played['cards']} ({played['move']}), leaves {left}"]
                )
    title = f"{game.v.outcome} in {quantity(game.v.turns, 'turns')}"
    if game.v.loop_length:
        title += f", repeating every {game.v.loop_length:,}"
    return Sheet(title, COLUMNS, rows, note=note)


def _row(game: Game) -> list[Cell]:
    return [game.v.turns, game.v.current_pile + 1, len(game.deck), " ".join(game.pile)]
