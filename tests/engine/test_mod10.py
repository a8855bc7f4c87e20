"""The rules of Mod10, against the results of Mike Craig's simulator and by example."""

import csv
import json
import re
from collections import Counter
from pathlib import Path

import pytest

from benchmarks.mod10_speed import plain_game
from engine.contract import Result
from engine.logic import IllegalDecision, SeededLuck, Turn, check_starting_state
from engine.mod10.cards import CARDS, VALUE, is_real_choice, shuffled
from engine.registry import get_engine
from engine.table import Table
from tests.helpers import state_with

MOD10 = get_engine("mod10")
with (Path(__file__).parent.parent / "data" / "mod10" / "reference-deals.csv").open() as file:
    REFERENCE = list(csv.DictReader(file))


def laid_out(*piles):
    """A table with these piles, the first of them current, and the other cards in the deck."""
    deck = " ".join(card for card in CARDS if card not in " ".join(piles).split())
    return Table.begin(MOD10, state_with(MOD10, {"piles": [*piles, *[""] * (7 - len(piles))], "deck": deck}), 0)


def finish(start, bot=MOD10.bots["standard"], seed=0):
    table = Table.begin(MOD10, start, seed)
    table.play_out(lambda state, seat: bot)
    return table.state["variables"]


def test_every_reference_deal_ends_as_published_here_and_in_the_benchmarks_baseline():
    for deal in REFERENCE:
        v = finish(state_with(MOD10, {"deck": deal["deck"]}))
        baseline = plain_game([VALUE[card] for card in deal["deck"].split()])
        assert (v["outcome"], v["turns"]) == baseline == (deal["outcome"], int(deal["turns"]))


def test_loop_detection_changes_only_the_timeouts():
    for deal in REFERENCE[::5] + REFERENCE[-4:]:
        v = finish(state_with(MOD10, {"deck": deal["deck"]}, detect_loops=True))
        if deal["outcome"] == "timeout":
            assert v["outcome"] == "loop"
            assert 0 < v["loop_length"] < v["turns"] < 2000
        else:
            assert (v["outcome"], v["turns"]) == (deal["outcome"], int(deal["turns"]))


def test_skipping_ahead_ends_where_single_moves_do():
    for seed in range(5):
        slowly, quickly = finish(state_with(MOD10), lambda *_: {}, seed), finish(state_with(MOD10), seed=seed)
        for name in ("deck", "piles", "turns", "outcome", "triplets_taken", "choices_made"):
            assert slowly[name] == quickly[name]


@pytest.mark.parametrize(
    ("move", "taken", "left"),
    [("old", "Ts 7c 3c", "3d 7d"), ("mixed", "Ts 7d 3c", "7c 3d"), ("new", "Ts 7d 3d", "3c 7c")],
)
def test_the_chosen_triplet_goes_under_the_deck_newest_first(move, taken, left):
    table = laid_out("3c 7c 3d 7d Ts", "As")
    table.submit(0, {"move": move})
    v = table.state["variables"]
    assert (v["deck"][-8:], v["piles"][0], v["turns"], v["choices_made"]) == (taken, left, 0, 1)
    assert v["last_moves"] == [{"turn": 0, "pile": 0, "move": move, "cards": taken, "cleared": False}]


@pytest.mark.parametrize(
    ("pile", "move", "reason"),
    [("3c 7c 4d Ts", "deal", "Take it"), ("3c 7c 4d Ts", "new", "sum to 10"), ("3c 7c", "old", "sum to 10")],
)
def test_an_illegal_move_is_refused(pile, move, reason):
    with pytest.raises(IllegalDecision, match=f"move: .*{reason}"):
        laid_out(pile).submit(0, {"move": move})


def test_a_choice_is_real_only_if_the_values_differ_afterwards():
    assert is_real_choice(["3c", "7c", "3d", "7d", "Ts"])
    assert not is_real_choice(["Tc", "Jc", "Qd", "Ks"])


def test_a_win_counts_one_more_turn_and_scores_in_full():
    table = laid_out("3c 7c Ts")
    table.submit(0, {"move": "new"})
    assert MOD10.result(table.state, 0) == Result(100, {"piles": 70, "win": 30}, "win")
    assert table.state["variables"]["turns"] == 1


def test_looking_ahead_prefers_the_triplet_that_uncovers_another():
    # `old` leaves 2, A, 4 and 6, which is stuck. `new` leaves 3, 7, 2 and A, and then 7, 2 and A can go.
    view = MOD10.view(laid_out("3c 7c 2d Ad 4d 6d Ts").state, 0)
    assert view["variables"]["valid_triplets"] == ["old", "new"]
    assert MOD10.bots["lookahead"](view, 0, SeededLuck(0))["move"] == "new"


def test_no_view_names_a_card_that_has_not_been_dealt():
    table = Table.begin(MOD10, state_with(MOD10, detect_loops=True), 3)
    unseen = table.state["variables"]["deck"].split()
    while not table.finished:
        view = MOD10.view(table.state, 0)["variables"]
        assert not view.keys() & {"deck", "positions_seen"}
        assert not set(re.findall(r"\w+", json.dumps(view))) & set(unseen[view["turns"] :])
        table.submit(0, {})
    assert "deck" not in MOD10.view(table.state, 0)["variables"]


def test_a_turn_deals_first_if_the_state_has_not_been_dealt():
    state = Turn("mod10", MOD10.default_state(), {}, SeededLuck(1)).go().state
    assert len(state["variables"]["piles"]) == 7


def test_the_shuffle_puts_every_card_everywhere_evenly():
    decks, places = 2600, Counter()
    for seed in range(decks):
        places.update(enumerate(shuffled(SeededLuck(seed))))
    chi_squared = sum((count - decks / 52) ** 2 / (decks / 52) for count in places.values())
    assert len(places) == 52 * 52
    assert chi_squared == pytest.approx(52 * 51, abs=300)


def test_the_fixed_scenarios_go_as_they_promise():
    scenarios = {scenario.key: MOD10.starting_state(scenario) for scenario in MOD10.scenarios}
    assert [finish(scenarios[key])["outcome"] for key in ("winnable", "looping")] == ["win", "loop"]


@pytest.mark.parametrize(
    ("variables", "path", "reason"),
    [
        ({"deck": "Ks 1x"}, "deck", "“1x” is not a card"),
        ({"deck": " ".join(CARDS[1:])}, "deck", "this has 51"),
        ({"deck": " ".join(["Ks", *CARDS[1:]])}, "deck", "repeats Ks, and lacks Ac"),
        ({"deck": " ".join(CARDS[1:]), "piles": ["Ac"]}, "piles", "seven piles"),
        ({"piles": ["Ac"] * 7}, "deck", "the rest of the cards"),
        ({"outcome": "win"}, "outcome", "ended"),
    ],
)
def test_an_unplayable_start_is_refused(variables, path, reason):
    faults = check_starting_state(MOD10, state_with(MOD10, variables))
    assert list(faults) == [f"variables.{path}"]
    assert reason in faults[f"variables.{path}"]
