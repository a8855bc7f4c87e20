"""Neither spare seats, nor the order of seats, nor the order of entries may decide a tournament."""

import pytest

from engine.lab import Runner, tournament
from engine.lab.cli import main
from engine.lab.league import play_league
from engine.lab.players import Player
from engine.lab.ratings import LadderRatings, Rating
from engine.registry import get_engine
from engine.schedule import Schedule

COUNTS = range(2, 14)
GAMES = ["dilemma", "mod10", "risk", "village"]


def lab_ranking(game, bots, trueskill, games=3):
    return tournament(game, bots, games, trueskill=trueskill, seed=1, workers=1).as_json()["ranking"]


def league_ranking(game, players, is_ladder, rounds=2):
    engine = get_engine(game)
    schedule = Schedule(engine, engine.default_state(), len(players), rounds, 1, is_ladder)
    return play_league(schedule, players, 1000, Runner(1))["ranking"]


def test_five_of_a_kind_are_all_first(capsys):
    bots = ",".join(["tit-for-tat"] * 5)
    assert main(["tournament", "dilemma", "--bots", bots, "--trueskill", "--seed", "1", "--csv"]) == 0
    rows = [line.split(",") for line in capsys.readouterr().out.splitlines()[1:]]
    assert [(row[0], *row[-4:]) for row in rows] == [("1", "100", "0", "100", "0")] * 5


@pytest.mark.parametrize("is_ladder", [False, True])
@pytest.mark.parametrize("game", GAMES)
def test_any_number_of_copies_tie(game, is_ladder):
    for count in COUNTS:
        assert {row["rank"] for row in lab_ranking(game, ["random"] * count, is_ladder, 1 + is_ladder)} == {1}
        assert {row["rank"] for row in league_ranking(game, [Player("random")] * count, is_ladder)} == {1}


@pytest.mark.parametrize("is_ladder", [False, True])
@pytest.mark.parametrize("game", GAMES)
def test_copies_tie_among_other_bots(game, is_ladder):
    other = next(name for name in get_engine(game).ladder if name != "random")
    for count in (3, 5, 6):
        names = [("random", other)[at % 2] for at in range(count)]
        assert len({(row["bot"].split()[0], row["rank"]) for row in lab_ranking(game, names, is_ladder)}) == 2
        ranking = league_ranking(game, [Player(name) for name in names], is_ladder)
        assert len({(names[row["player"]], row["rank"], row["score"], row["games"]) for row in ranking}) == 2


@pytest.mark.parametrize("game", ["dilemma", "risk"])
def test_seats_do_not_split_bots_that_only_play_alike(game):
    """Nothing marks them as copies, so the seating alone must be fair."""
    bot = get_engine(game).bots["random"]
    for count in (2, 3, 5):
        players = [Player(str(at), bot) for at in range(count)]
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("engine.lab.league.copies", lambda players: range(len(players)))
            ranking = league_ranking(game, players, is_ladder=True, rounds=3)
        assert {(row["rank"], row["games"], row["draws"]) for row in ranking} == {(1, 3, 3)}


@pytest.mark.parametrize(("game", "trueskill"), [("dilemma", True), ("risk", True), ("risk", False), ("mod10", True)])
def test_the_order_of_the_bots_changes_nothing(game, trueskill):
    names = list(get_engine(game).bots)[:5]
    one, other = (lab_ranking(game, bots, trueskill, 4) for bots in (names, [*names[2:], names[1], names[0]]))
    assert {row["bot"]: row for row in one} == {row["bot"]: row for row in other}


def test_a_file_given_twice_ties_with_itself(tmp_path):
    (path := tmp_path / "mirror.py").write_text("def mirror(mine, theirs):\n    return theirs[-1] if theirs else 'D'\n")
    ranking = lab_ranking("dilemma", f"{path},cooperator,defector, {path},joss", trueskill=True, games=9)
    assert len({row["rating"] for row in ranking if row["bot"].startswith("mirror")}) == 1


def test_a_spare_seat_counts_only_for_the_rival():
    ladder = LadderRatings(range(3))
    ladder.add_round([((0, 1), {0}), ((2, 0), {2})])
    assert ladder.records() == [(1, 0, 0), (0, 0, 1), (1, 0, 0)]
    won, lost = (pytest.approx(Rating(mu, 7.171), abs=0.001) for mu in (29.396, 20.604))
    assert ladder.ratings() == [won, lost, won]


def test_the_same_record_in_another_order_ties():
    ladder = LadderRatings(range(2))
    for winner in (0, 0, 1, 1):
        ladder.add_round([((0, 1), {winner})])
    first, second = ladder.ratings()
    assert first == second
    assert first.mu == pytest.approx(25)


@pytest.mark.parametrize("is_ladder", [False, True])
def test_cooperation_is_the_share_of_moves(is_ladder):
    ranking = league_ranking("dilemma", [Player("tit-for-tat"), Player("defector")], is_ladder)
    assert [(row["player"], row["score"], row["cooperation"]) for row in ranking] == [(1, 14, 0), (0, 9, 0.1)]
