import json
import multiprocessing
import shlex
import signal
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.genes import Gene, Genome
from engine.lab import LabError, Runner, evolve, simulate
from engine.lab.breeding import average, next_pool, random_pool
from engine.lab.cli import main
from engine.lab.players import Player

# Genes for the auction, whose default bid is more than any lot is worth.
BIDDER = Genome(
    "bidder",
    "Always bids the same.",
    (Gene("bid", 0, 900_000, 900_000, "What it bids."), Gene("smile", 0, 1, 0, "Whether it smiles.", whole=True)),
    lambda genes: lambda view, seat, luck: {"bid": int(genes["bid"]), "smile": bool(genes["smile"])},
)
SMALL = {"population": 7, "generations": 3, "games": 4, "playoff": 4, "judge": 6, "seed": 5}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@settings(max_examples=30, derandomize=True)
@given(
    low=st.integers(-1000, 1000), span=st.integers(0, 1000), mutation=st.floats(0, 1), seed=st.integers(0, 2**64 - 1)
)
def test_children_stay_within_bounds_and_the_best_survive(low, span, mutation, seed):
    genes = [Gene("a", low / 7, (low + span) / 7, low / 7, ""), Gene("b", low, low + span, low, "", whole=True)]
    parents = random_pool(genes, 12, seed)
    pool = next_pool(genes, parents, seed, 1, mutation)
    assert (len(pool), pool[:3]) == (12, parents[:3])
    for one in [*parents, *pool, average(genes, pool)]:
        assert isinstance(one["b"], int)
        assert all(gene.low <= one[gene.name] <= gene.high for gene in genes)


@pytest.mark.parametrize("fitness", ["mean", "trueskill"])
def test_it_learns_to_exploit_a_cooperator(fitness):
    sizes = {"population": 20, "generations": 8, "games": 4, "playoff": 20, "judge": 50}
    run = evolve("dilemma", opponents="cooperator", fitness=fitness, seed=1, workers=1, **sizes)
    champion, tit_for_tat = run.judgement
    assert (champion["score"] > 49, tit_for_tat["score"]) == (True, 30)


@pytest.mark.parametrize("fitness", ["mean", "trueskill"])
def test_a_pool_that_plays_itself_learns_not_to_overbid(fitness):
    run = evolve("auction", BIDDER, fitness=fitness, workers=1, **SMALL | {"population": 12, "games": 8, "judge": 40})
    champion, defaults = run.judgement
    assert run.genes["bid"] < 700_000
    assert champion["hoped_for"] > defaults["hoped_for"]
    assert simulate("auction", 2, bot=run.champion, workers=1).games == 2


@pytest.mark.parametrize("opponents", ["", "random"])
def test_workers_change_nothing_and_are_started_once(opponents):
    class Counting(Runner):
        pools = 0

        def executor(self, workers):
            self.pools += 1
            return super().executor(workers)

    runners = Counting(1), Counting(3)
    one, three = (
        evolve("auction", BIDDER, fitness="trueskill", opponents=opponents, runner=r, **SMALL) for r in runners
    )
    assert one.as_json() == three.as_json()
    assert ([runner.pools for runner in runners], multiprocessing.active_children()) == ([0, 1], [])


def test_the_field_is_met_evenly_on_common_luck_and_the_champion_on_fresh():
    seen = []

    def spy(name):
        def bot(view, seat, luck):
            seen.append((name, seat, luck.draw("mark", 10**9)))
            return {"bid": 1}

        return Player(name, bot)

    evolve("auction", BIDDER, opponents=[spy("a"), spy("b")], settings={"lots": 1}, workers=1, **SMALL)
    bred, playoff, judged = seen[: 7 * 3 * 4], seen[7 * 3 * 4 : -12], seen[-12:]
    assert Counter(game[:2] for game in bred) == {(name, seat): 21 for name in "ab" for seat in (0, 1)}
    assert set(Counter(bred).values()) == {7}
    assert len({*bred, *playoff, *judged}) == 12 + 4 + 6


@pytest.mark.parametrize("stage", [1, 3, 4])
def test_after_ctrl_c_it_resumes_to_the_same_result(stage, ctrl_c, tmp_path):
    def interrupt(done, _total):
        if done > 100 * stage:
            signal.raise_signal(signal.SIGINT)

    cut = evolve("auction", BIDDER, out="best.json", checkpoint="run.json", runner=Runner(2, interrupt), **SMALL)
    assert (cut.as_json()["interrupted"], cut.judgement, multiprocessing.active_children()) == (True, [], [])
    kept = json.loads((tmp_path / "best.json").read_text())
    assert (kept["genes"], kept.get("interrupted_after_generation")) == (cut.genes, stage if stage < 4 else None)
    resumed = evolve("auction", BIDDER, checkpoint="run.json", workers=1, **SMALL | {"seed": None})
    assert resumed.as_json() == evolve("auction", BIDDER, workers=1, **SMALL).as_json()


def test_a_checkpoint_goes_on_only_as_it_began(tmp_path):
    def run(**changes):
        return evolve("auction", BIDDER, workers=1, **SMALL | {"checkpoint": "run.json"} | changes).as_json()

    run(generations=2)
    assert run() == run(checkpoint=None)
    for changes, reason in [
        ({"seed": 6}, "differs from this one in seed"),
        ({"settings": {"lots": 2}}, "in state"),
        ({"opponents": "random"}, "in opponents"),
        ({"generations": 2}, "at least the 3"),
    ]:
        with pytest.raises(LabError, match=reason):
            run(**changes)
    saved = tmp_path / "run.json"
    for damaged in ("", "[]", saved.read_text()[:-9], saved.read_text().replace('"smile"', '"frown"')):
        saved.write_text(damaged)
        with pytest.raises(LabError, match="not a checkpoint"):
            run()
        assert saved.read_text() == damaged


def test_the_command_in_a_champion_writes_it_again(tmp_path):
    given = {"opponents": "joss, Tit for tat", "include": "defaults", "settings": {"noise": 0.1, "shuffled": False}}
    run = evolve("dilemma", out="first.json", workers=1, **given, **SMALL | {"seed": None})
    assert main([*shlex.split(run.command)[2:], "--workers", "1", "--out", "again.json", "--plot", "run.svg"]) == 0
    assert (tmp_path / "first.json").read_text() == (tmp_path / "again.json").read_text()
    assert all(words in (tmp_path / "run.svg").read_text(encoding="utf-8") for words in ("Mean score", "after dd"))


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("auction", "No bot of auction has genes"),
        ("dilemma --genome linear", "It has: memory-one"),
        ("dilemma --population 3", "population: Must be a whole number from 4"),
        ("dilemma --population 1000 --games 100000", "Population times games"),
        ("dilemma --fitness elo", "Must be mean or trueskill"),
        ("dilemma --mutation nan", "from 0 to 1"),
        ("dilemma --include nowhere.json", "cannot be opened"),
        ("dilemma --out no/where.json", "cannot be written"),
        ("dilemma --checkpoint no/where.json", "cannot be written"),
        ("dilemma --out one.json --checkpoint one.json", "another file"),
    ],
)
def test_a_bad_option_gets_one_line(line, reason, capsys):
    assert main(["evolve", *line.split()]) == 1
    output, errors = capsys.readouterr()
    assert (output, errors.count("\n"), reason in errors) == ("", 1, True)


def test_a_game_for_one_has_no_opponents():
    with pytest.raises(LabError, match="plays village alone"):
        evolve("village", BIDDER, opponents="random")
