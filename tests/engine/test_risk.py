"""Risk's rules, as the engine plays them."""

import json
import statistics
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import events
from engine.events_file import read_events
from engine.logic import IllegalDecision, SeededLuck, Turn, check_starting_state
from engine.risk import CONTINENTS, TERRITORIES, Risk, battle_odds, conquest_chance, odds, roll_odds
from engine.risk.dice import read_throw
from engine.risk.variables import LOG_LENGTH
from engine.risk.world import NEIGHBOURS, STARTING_ARMIES
from engine.table import Table

RISK = Risk()
ALASKA, ALBERTA, KAMCHATKA, PERU = map(TERRITORIES.index, ("alaska", "alberta", "kamchatka", "peru"))
ATTACKER_WINS, DEFENDER_WINS = 6**3 - 1, 0
INVASION = {"source": ALASKA, "target": KAMCHATKA}


class Loaded:
    def __init__(self, throw):
        self.throw = throw

    def draw(self, name, n):
        return self.throw if name.startswith("dice") else 0


def start(variables=(), **coefficients):
    state = RISK.default_state()
    state["variables"].update(variables)
    state["coefficients"].update(coefficients)
    return state


def position(**variables):
    """Red is about to attack from Alaska with 10 armies, and has Alberta. Blue has only Kamchatka, green the rest."""
    owners, armies = [2] * 42, [2] * 42
    owners[ALASKA], owners[ALBERTA], owners[KAMCHATKA], armies[ALASKA] = 0, 0, 1, 10
    given = {"owners": owners, "armies": armies, "missions": ["africa-asia", "africa-asia", "eliminate-red"]}
    state = RISK.start(start(given, players=3), SeededLuck(0))
    state["variables"] |= {"phase": "attack", "reserves": [0, 0, 0], **variables}
    state["variables"]["card_counts"] = [sum(hand) for hand in state["variables"]["cards"]]
    return state


def after(state, move, throw=ATTACKER_WINS, **decisions):
    return Turn(RISK, state, {"move": move, **decisions}, Loaded(throw)).go().state


def test_the_world_is_the_reference_board():
    board = json.loads((Path(__file__).parent.parent / "data" / "risk" / "board.json").read_text())
    assert list(TERRITORIES) == board["territories"]
    borders = {(TERRITORIES[a], TERRITORIES[b]) for a in range(42) for b in NEIGHBOURS[a]}
    assert borders == {pair for a, b in board["borders"] for pair in ((a, b), (b, a))}
    assert (len(borders), NEIGHBOURS[0]) == (2 * 83, (6, 15, 21, 35, 36))
    ours = [{**one._asdict(), "territories": [TERRITORIES[t] for t in one.territories]} for one in CONTINENTS]
    assert ours == board["continents"]


@pytest.mark.parametrize(
    ("attackers", "defenders", "throws"),
    [
        (3, 2, [2890, 2611, 2275]),
        (2, 2, [295, 420, 581]),
        (1, 2, [55, 161]),
        (3, 1, [855, 441]),
        (2, 1, [125, 91]),
        (1, 1, [15, 21]),
    ],
)
def test_dice_give_the_known_figures(attackers, defenders, throws):
    assert [outcome.chance * sum(throws) for outcome in roll_odds(attackers, defenders)] == pytest.approx(throws)
    losses = [read_throw(throw, attackers, defenders).lost for throw in range(7776)]
    assert [losses.count(lost) * sum(throws) / 7776 for lost in range(len(throws))] == throws


def test_conquest_has_the_published_odds():
    """From Osborne's table in "Markov Chains for the RISK Board Game Revisited" (2003)."""
    known = {(1, 1): 0.417, (2, 1): 0.754, (2, 2): 0.363, (3, 2): 0.656, (5, 5): 0.506, (10, 10): 0.568}
    assert {sides: round(conquest_chance(*sides), 3) for sides in known} == known
    assert battle_odds(1, 1) == pytest.approx((15 / 36, 21 / 36, 15 / 36))


@pytest.mark.parametrize("sides", [(70, 75), (150, 2), (1, 140)])
def test_large_battles_are_as_exact_as_small_ones(sides):
    assert battle_odds(*sides) == pytest.approx(odds._small_battle(*sides), abs=1e-9)


def test_attacks_to_the_end_succeed_as_often_as_the_odds_say():
    state, blitz = position(), {"move": "blitz", "amount": 3, **INVASION}
    ends = [Turn(RISK, state, blitz, SeededLuck(seed)).go().state["variables"] for seed in range(2000)]
    assert statistics.mean(v["conquered"] for v in ends) == pytest.approx(conquest_chance(3, 2), abs=0.03)
    assert {v["armies"][ALASKA] for v in ends} == {7}


@pytest.mark.parametrize("players", STARTING_ARMIES)
def test_the_setup_is_even_and_goes_army_by_army(players):
    table = Table.begin(RISK, start(players=players), seed=players)
    while table.state["variables"]["phase"] == "setup":
        table.move_bot(table.state["variables"]["current"], RISK.bots["random"])
    v = table.state["variables"]
    assert [move["seat"] for move in table.moves[:players]] == list(range(players))
    assert (table.steps, v["current"], len(set(v["missions"]))) == (sum(v["armies"]) - 42, 0, players)
    for seat in range(players):
        held = [armies for armies, owner in zip(v["armies"], v["owners"], strict=True) if owner == seat]
        assert len(held) in (42 // players, 42 // players + 1)
        assert sum(held) == {2: 40, 3: 35, 4: 30, 5: 25, 6: 20}[players]


def test_one_move_hands_over_the_whole_setup():
    table = Table.begin(RISK, start(), seed=1)
    table.submit(0, {"move": "spread"})
    table.play_out(lambda state, seat: RISK.bots["random"], until_seat=0)
    v = table.state["variables"]
    assert (v["phase"], sum(v["armies"])) == ("reinforce", 120)
    assert sum(entry["amount"] for entry in v["log"] if entry["kind"] == "place") == 120 - 42


def test_ties_go_to_the_defender_and_rolls_on_a_border_make_one_entry():
    state = position(current=2)
    for _ in range(2):
        state["variables"]["armies"] = [5] * 42
        state = after(state, "attack", DEFENDER_WINS, source=TERRITORIES.index("japan"), target=KAMCHATKA)
    entry = state["variables"]["log"][-1]
    assert (entry["rolls"], entry["lost"], entry["killed"], entry["conquered"]) == (2, 4, 0, False)
    assert entry["dice"] == [{"attack": [1, 1, 1], "defence": [1, 1]}] * 2


def test_a_conquest_moves_in_the_survivors_takes_the_cards_and_earns_one_more():
    state = after(position(cards=[[0, 1, 0], [2, 0, 2], [0, 0, 0]]), "attack", amount=4, **INVASION)
    v = state["variables"]
    assert (v["owners"][KAMCHATKA], v["armies"][KAMCHATKA], v["armies"][ALASKA]) == (0, 4, 6)
    assert v["cards"][:2] == [[2, 1, 2], [0, 0, 0]]
    assert [mark.text for mark in RISK.marks(RISK.view(state, 0))] == ["Red eliminated Blue"]
    v = after(state, "end_turn")["variables"]
    assert (v["card_counts"], v["turns"], v["current"]) == ([6, 0, 0], 1, 2)
    assert v["reserves"][2] == 39 // 3 + 3 + 5 + 2 + 2
    assert after(position(), "end_turn")["variables"]["card_counts"] == [0, 0, 0]


def test_sets_are_turned_in_until_fewer_than_five_cards_remain():
    state = after(position(phase="cards", cards=[[4, 4, 1], [0] * 3, [0] * 3]), "auto")
    assert (state["variables"]["phase"], state["variables"]["reserves"][0]) == ("cards", 10)
    v = after(state, "turn_in", card_set="cavalry")["variables"]
    assert (v["phase"], v["reserves"][0], v["cards"][0]) == ("reinforce", 16, [3, 0, 0])


@pytest.mark.parametrize(
    ("missions", "winner"),
    [
        (["eliminate-blue", "africa-asia", "24-territories"], 0),
        (["africa-asia", "eliminate-blue", "eliminate-blue"], 2),
        (["eliminate-red", "eliminate-blue", "eliminate-red"], -1),
    ],
)
def test_missions_are_checked_after_the_turn_and_the_mover_first(missions, winner):
    state = after(position(missions=missions), "blitz", **INVASION)
    assert RISK.ending(state, 0) is None
    assert after(state, "end_turn")["variables"]["winner"] == winner


def test_holding_the_world_wins_whatever_the_mission():
    state = position(owners=[0] * 42, armies=[1] * 42, missions=["18-territories"] * 3)
    assert RISK.ending(after(state, "end_turn"), 0) == "win"


def test_at_the_cut_off_nobody_has_won():
    state = after(after(position(turns=1499), "blitz", **INVASION), "end_turn")
    assert [RISK.ending(state, seat) for seat in range(3)] == ["timeout", "loss", "timeout"]


@pytest.mark.parametrize(
    ("variables", "decisions", "field", "message"),
    [
        ({}, {"move": "attack", "source": ALASKA, "target": PERU}, "target", "Alaska does not border Peru"),
        ({}, {"move": "attack", "source": ALASKA, "target": ALBERTA}, "target", "your own"),
        ({}, {"move": "attack", "source": KAMCHATKA, "target": ALASKA}, "source", "Kamchatka is not yours"),
        ({}, {"move": "blitz", "amount": 10, **INVASION}, "amount", "at most 9"),
        ({}, {"move": "attack", "source": ALASKA}, "target", "Choose a territory"),
        ({}, {"move": "fortify", **INVASION}, "target", "not yours"),
        ({}, {"move": "place", "target": ALASKA}, "move", "are placed"),
        ({}, {"move": "adjourn"}, "move", "once the first player is out"),
        ({"armies": [1] * 42}, {"move": "attack", **INVASION}, "source", "only one army"),
        ({"phase": "fortify"}, {"move": "attack", **INVASION}, "move", "attacks are over"),
        ({"phase": "setup"}, {"move": "place", "target": ALASKA, "amount": 2}, "amount", "one at a time"),
        ({"phase": "reinforce", "reserves": [3, 0, 0]}, {"move": "place", "target": 1, "amount": 4}, "amount", "3"),
        ({"phase": "cards", "cards": [[5, 0, 0]] * 3}, {"move": "keep_cards"}, "move", "must turn in"),
        ({"phase": "cards", "cards": [[3, 0, 0]] * 3}, {"move": "turn_in", "card_set": "mixed"}, "card_set", "mixed"),
    ],
)
def test_an_illegal_move_is_refused_by_field(variables, decisions, field, message):
    with pytest.raises(IllegalDecision, match=message) as refusal:
        Turn(RISK, position(**variables), decisions, SeededLuck(0)).go()
    assert list(refusal.value.errors) == [field]


@pytest.mark.parametrize(
    ("variables", "path"),
    [
        ({"owners": [0, 1]}, "owners"),
        ({"owners": [1, 2] * 21}, "owners"),
        ({"owners": [0] * 41 + [4]}, "owners.41"),
        ({"armies": [201] + [1] * 41}, "armies.0"),
        ({"missions": ["", "eliminate-pink"]}, "missions.1"),
        ({"missions": [""] * 5}, "missions"),
        ({"cards": [[0, 0, 0]]}, "cards"),
        ({"cards": [[0, 0, 0]] * 3 + [[1]]}, "cards.3"),
        ({"phase": "attack"}, "phase"),
    ],
)
def test_an_unplayable_start_is_refused_by_path(variables, path):
    assert list(check_starting_state(RISK, start(variables))) == [f"variables.{path}"]


def test_rivals_secrets_stay_hidden_until_the_end():
    state = position(cards=[[1, 0, 0], [0, 2, 0], [0, 0, 3]], turns=1499)
    v = RISK.view(state, 1)["variables"]
    assert (v["missions"], v["cards"], v["card_counts"]) == (["", "africa-asia", ""], [[], [0, 2, 0], []], [1, 2, 3])
    assert RISK.view(after(state, "end_turn"), 1)["variables"]["missions"] == state["variables"]["missions"]


def test_faculty_choose_each_opponent():
    state = RISK.start(start(players=6, opponents=["hard", "easy"]), SeededLuck(0))
    easy, _medium, hard = (RISK.bots[name] for name in RISK.ladder)
    assert [RISK.opponent(state, seat) for seat in range(1, 6)] == [hard, easy, hard, easy, hard]


def test_an_eliminated_students_game_ends_at_once():
    before = position(owners=[1] * 20 + [2] * 22, missions=["18-territories"] * 3, armies=[1] * 42, current=1)
    table = Table(RISK, before, seed=0)
    table.play_out(RISK.opponent, until_seat=0)
    assert (table.steps, RISK.ending(table.state, 0)) == (1, "loss")
    shipped = read_events(RISK.events_file.read_text(encoding="utf-8"), RISK)
    compiled = [events.CompiledEvent(event, RISK.state_shape, RISK.event_scopes) for event in shipped]
    report = events.report(compiled, RISK.view(before, 0), RISK.view(table.state, 0))
    assert [notice["name"] for notice in report["notices"]] == ["Eliminated"]


@settings(max_examples=10, deadline=None, derandomize=True)
@given(seed=st.integers(0, 2**32), players=st.integers(2, 6))
def test_armies_and_cards_are_accounted_for_and_any_turn_can_start_a_game(seed, players):
    table = Table.begin(RISK, start(players=players, turn_limit=60), seed)
    while not table.finished:
        old = table.state["variables"]
        table.move_bot(old["current"], RISK.bots["random"])
        new, move = table.state["variables"], table.moves[-1]["decisions"]
        change = sum(new["armies"]) - sum(old["armies"])
        if move["move"] == "attack":
            assert change == -min(2, move["amount"], old["armies"][move["target"]])
        else:
            assert (change, new["owners"]) == (move["move"] == "place", old["owners"])
        earned = old["conquered"] and new["turns"] > old["turns"]
        assert sum(new["card_counts"]) - sum(old["card_counts"]) == earned - 3 * (move["move"] == "turn_in")
        assert min(new["armies"]) >= 1
        assert len(new["log"]) <= LOG_LENGTH
    if 0 in new["owners"] and new["winner"] < 0:
        assert check_starting_state(RISK, RISK.restart(table.state)) == {}
