"""One series written out, a row for each turn."""

from engine.contract import Bot, Engine, State
from engine.dilemma.scoring import Payoffs, score
from engine.lab.report import Cell, Sheet
from engine.table import Table
from engine.units import quantity

COLUMNS = ("Opponent", "Turn", "Mine", "Theirs", "My points", "Their points")


def trace(engine: Engine, start: State, bot: Bot, seed: int) -> Sheet:
    table = Table.begin(engine, start, seed)
    table.play_out(lambda _state, _seat: bot)
    v, payoffs = table.state["variables"], Payoffs.among(start["coefficients"])

    rows: list[list[Cell]] = []
    for match, secret in zip(v["matches"], v["secrets"], strict=True):
        turns = zip(match["mine"], match["theirs"], match["meant"], secret["meant"], strict=True)
        for number, (mine, theirs, i_meant, they_meant) in enumerate(turns, start=1):
            moves = mine + "*" * (mine != i_meant), theirs + "*" * (theirs != they_meant)
            points = score(mine, theirs, payoffs), score(theirs, mine, payoffs)
            rows.append([secret["opponent"], number, *moves, *points])
    earned = quantity(f"{v['points']:,.10g}", "points")
    title = f"{engine.ending(table.state, 0)}, with {earned}"
    title += f" to tit for tat’s {v['tit_for_tat_points']:,.10g}"
    note = "A star marks a move that noise turned into its opposite." if start["coefficients"]["noise"] else ""
    return Sheet(title, COLUMNS, rows, note=note)
