"""Risk as a library."""

import subprocess
import sys

import pytest

from engine.risk import CONTINENTS, Board, Cards, Game, IllegalMove, Mission, Player, Risk, as_bot
from engine.table import Table

LANDS = {continent.name: continent.territories for continent in CONTINENTS}


class Homebody:
    def reinforce(self, situation):
        return situation.board.name(situation.board.territories(situation.seat)[0]), situation.to_place

    def attack(self, situation):
        situation.board.set_armies("peru", 999)

    def fortify(self, situation):
        return None

    def turn_in_cards(self, situation):
        return situation.cards.best_set()


def red_holding(territories, armies=1):
    board = Board(3, [1] * 42, [armies] * 42)
    for territory in territories:
        board.set_owner(territory, "red")
    return board


@pytest.mark.parametrize(
    ("key", "continents"),
    [
        ("asia-south-america", "asia south-america"),
        ("africa-asia", "africa asia"),
        ("africa-north-america", "africa north-america"),
        ("north-america-oceania", "north-america oceania"),
        ("europe-south-america-third", "europe south-america oceania"),
        ("europe-south-america-third", "europe south-america asia"),
        ("europe-oceania-third", "europe oceania africa"),
    ],
)
def test_a_mission_of_continents_needs_each_of_their_territories(key, continents):
    mission, needed = Mission.named(key), [territory for name in continents.split() for territory in LANDS[name]]
    assert mission.is_done(red_holding(needed), "red")
    assert not any(mission.is_done(red_holding(set(needed) - {lost}), "red") for lost in needed)


@pytest.mark.parametrize(
    ("key", "needed", "armies"), [("24-territories", 24, 1), ("eliminate-red", 24, 1), ("18-territories", 18, 2)]
)
def test_a_mission_of_territories_counts_them(key, needed, armies):
    mission = Mission.named(key)
    assert mission.is_done(red_holding(range(needed), armies), "red")
    assert mission.progress(red_holding(range(needed - 1), armies), "red") == (needed - 1) / needed
    assert mission.is_done(red_holding(range(30), armies=1), "red") == (armies == 1)


@pytest.mark.parametrize("victim", range(6))
def test_a_colour_is_eliminated_whoever_does_it(victim):
    mission, holder, other = Mission.all(6)[8 + victim], (victim + 1) % 6, (victim + 2) % 6
    assert mission.is_done(Board(6, [holder] + [other] * 41, [1] * 42), holder)
    assert not mission.is_done(Board(6, [victim] + [holder] * 41, [1] * 42), holder)
    assert mission.describe(victim) == "Hold 24 territories"


def test_any_five_cards_hold_a_set():
    assert all(Cards(a, b, 5 - a - b).sets() for a in range(6) for b in range(6 - a))
    assert Cards(3, 3, 3).sets() == {"infantry": 4, "cavalry": 6, "artillery": 8, "mixed": 10}
    assert Cards(2, 2, 0).best_set() is None


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Board.create(7), "2 to 6 players"),
        (lambda: Board.create().owner("Kamchatca"), "Did you mean Kamchatka"),
        (lambda: Board.create().owner(-1), "no territory"),
        (lambda: Board.create(2).set_owner(0, "green"), "no player"),
        (lambda: Board.create().set_armies(0, 0), "1 or more"),
        (lambda: Board.create().set_armies(0, 1.5), "whole number"),
        (lambda: Game(["random", "genius"]), "no bot"),
        (lambda: Game(3, board=Board.create(2)), "board is for 2"),
        (lambda: Game(2).assign_mission("red", "eliminate-pink"), "no mission"),
        (lambda: Game(2, turn_limit=0), "turn_limit"),
        (lambda: Game(2, turn_limit=1).play().step(), "is over"),
    ],
)
def test_a_mistake_is_a_clear_error(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()


@pytest.mark.parametrize(
    ("answer", "message"),
    [(("peru", "japan"), "Red’s attack: Peru"), ("peru", "is not .source, target"), ((0, 6, 0), "1 or more")],
)
def test_a_players_illegal_answer_names_it_and_changes_nothing(answer, message):
    class Reckless(Player):
        def attack(self, situation):
            return answer

    game = Game([Reckless, "random"], seed=1).step_phase().step_phase()
    before = game.board.copy()
    with pytest.raises(IllegalMove, match=message):
        game.step()
    assert game.board == before


def test_any_object_with_the_four_methods_plays_and_cannot_touch_the_board():
    game = Game([Homebody(), Homebody(), Homebody()], seed=1, turn_limit=6)
    owners = game.board.owners.copy()
    assert (game.play().winner, game.turn, game.board.owners, len(game.history)) == (None, 6, owners, 7)
    assert game.board.armies("peru") < 999
    with pytest.raises(TypeError, match="lacks reinforce, turn_in_cards, attack, fortify"):
        as_bot(object())


def test_a_game_steps_by_army_phase_and_turn_and_keeps_edits():
    game = Game(3, seed=2)
    board = game.board
    assert (game.step_army().current, sum(board.garrisons)) == (1, 43)
    assert (game.step_phase().phase, sum(board.garrisons)) == ("reinforce", 105)
    board.set_armies(0, board.armies(0) + 100)
    assert (game.step_phase().phase, sum(board.garrisons)) == ("attack", 205 + board.reinforcements("red"))
    assert (game.step_turn().turn, game.current) == (1, 1)


def test_the_library_and_the_engine_play_the_same_game():
    class Asking(Player):
        """Goes through the four questions."""

    table = Table.begin(Risk(), Risk().default_state(), seed=0)
    table.play_out(lambda state, seat: Risk.bots["random"])
    game, v = Game([Asking(), Player(), "random", Asking()], seed=0).play(), table.state["variables"]
    assert (game.winner, game.turn, game.board.garrisons) == (v["winner"], v["turns"], v["armies"])


@pytest.mark.parametrize("name", Risk.bots)
def test_each_shipped_bot_answers_as_a_player(name):
    class Shipped(Player):
        bot = name

    game = Game([Shipped(), "random", "random"], seed=3, turn_limit=18).step_army().play()
    assert game.finished
    assert game.history[0] != game.history[-1]


def test_plots_show_every_territory_and_turn():
    game = Game(5, seed=1, turn_limit=8).play()
    figure = game.plot()
    assert [int(text.get_text()) for text in figure.axes[0].texts] == game.board.garrisons
    assert figure._repr_png_().startswith(b"\x89PNG")
    assert list(game.plot_standings().axes[0].lines[0].get_ydata()) == [row["red"].territories for row in game.history]


def test_the_library_loads_only_the_standard_library():
    script = "import sys, engine.risk; sys.exit(bool({'matplotlib', 'numpy', 'numba', 'django'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
