"""One game of Mod10 written out, a row for each turn."""

from engine.contract import Bot, Engine, State
from engine.lab.report import Cell, Sheet
from engine.mod10.rules import Game
from engine.table import Table

COLUMNS = ("Turn", "Pile", "Its cards, newest last", "Taken", "Left", "Deck")


def trace(engine: Engine, start: State, bot: Bot, seed: int) -> Sheet:
    table = Table.begin(engine, start, seed)
    game = Game(table.state)
    piles = "; ".join(" ".join(pile) or "gone" for pile in game.piles)
    note = f"The piles at the start: {piles}.\nThe deck, from the top: {' '.join(game.deck)}."
    table.play_out(lambda _state, _seat: bot)

    rows, taken = [_row(game)], []
    for move in table.moves:
        for played in game.follow(move["decisions"]):
            if played["move"] == "deal":
                rows.append(_row(game))
                taken.clear()
            else:
                taken.append(f"{played['cards']} ({played['move']})")
                rows[-1][3:] = ", ".join(taken), " ".join(game.pile) or "gone", len(game.deck)
    title = f"{game.v.outcome} in {game.v.turns:,} turns"
    if game.v.loop_length:
        title += f", repeating every {game.v.loop_length:,}"
    return Sheet(title, COLUMNS, rows, note=note)


def _row(game: Game) -> list[Cell]:
    return [game.v.turns, game.v.current_pile + 1, " ".join(game.pile), "", "", len(game.deck)]
