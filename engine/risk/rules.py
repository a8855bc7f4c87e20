"""The course of a game, one small move at a time.

    setup, then each turn: cards (if a set is in hand) → reinforce → attack → fortify

Luck by name: `deal#i` and `missions#i` shuffle, `dice#i` is a move's i-th roll, and `card` is the kind earned.
"""

from engine.contract import Decisions, State
from engine.luck import Luck
from engine.risk.board import Board, Move, deal, shuffled
from engine.risk.cards import KINDS, SETS, Cards
from engine.risk.log import note, note_battle, note_placement
from engine.risk.missions import MISSIONS, Mission
from engine.risk.variables import NOBODY, Variables, YourMove
from engine.risk.world import NEIGHBOURS, STARTING_ARMIES, TERRITORIES

_CHANGED_IN_PLACE = ("owners", "armies", "cards", "card_counts", "reserves", "conquests", "territories_lost")


def board_of(view: State) -> Board:
    """It shares the view's lists, so copy it before making a move on it."""
    return Board(view["coefficients"]["players"], view["variables"]["owners"], view["variables"]["armies"])


def start(state: State, luck: Luck) -> State:
    """Deal whatever the starting state leaves open. With the armies given too, there is no set-up."""
    v, players = Variables.load(state["variables"]), state["coefficients"]["players"]
    needs_setup = not v.armies
    v.owners = v.owners or deal(players, luck)
    v.armies = v.armies or [1] * len(TERRITORIES)
    v.missions = _draw_missions(v, players, luck)
    v.cards = v.cards or [[0, 0, 0] for _ in range(players)]
    v.card_counts = [sum(hand) for hand in v.cards]
    v.reserves, v.conquests, v.territories_lost = [0] * players, [0] * players, [0] * players
    if needs_setup:
        held = [v.owners.count(seat) for seat in range(players)]
        v.reserves = [max(0, STARTING_ARMIES[players] - count) if count else 0 for count in held]
    v.phase = "setup"
    _pass_setup(v, Board(players, v.owners, v.armies), first=0)
    return {**state, "variables": vars(v)}


def play(state: State, decisions: Decisions, luck: Luck) -> State:
    """The state after one settled move by the seat whose turn it is."""
    v = Variables.load(state["variables"] | {name: state["variables"][name].copy() for name in _CHANGED_IN_PLACE})
    board = Board(state["coefficients"]["players"], v.owners, v.armies)
    turn_limit = state["coefficients"]["turn_limit"]
    if v.current == 0:
        # The student's move stays on record through the bots' replies, for the report and its events.
        vars(v).update(YourMove.defaults | decisions, log=[], log_dropped=0)
    match decisions["move"]:
        case "turn_in":
            _turn_in(v, decisions)
        case "keep_cards":
            v.phase = "reinforce"
        case "place":
            _place(v, decisions["target"], decisions["amount"])
            _after_placing(v, board)
        case "spread":
            _spread(v, board)
            _after_placing(v, board)
        case "attack" | "blitz" as move:
            _attack(v, board, _move(decisions), luck, to_the_end=move == "blitz")
        case "end_attacks":
            v.phase = "fortify"
        case "fortify":
            _fortify(v, board, _move(decisions))
            _end_turn(v, board, luck, turn_limit)
        case "end_turn":
            _end_turn(v, board, luck, turn_limit)
        case "adjourn":
            _end_turn(v, board, luck, turn_limit=0)
    return {**state, "variables": vars(v)}


def neediest(board: Board, seat: int) -> int:
    """The seat's territory whose hostile neighbours most outnumber its garrison."""

    def pressure(territory: int) -> float:
        hostile = (other for other in NEIGHBOURS[territory] if board.owners[other] != seat)
        return sum(board.garrisons[other] for other in hostile) / board.garrisons[territory]

    return max(board.territories(seat), key=pressure)


def _draw_missions(v: Variables, players: int, luck: Luck) -> list[str]:
    given = v.missions + [""] * (players - len(v.missions))
    left = [card.key for card in Mission.all(players) if card.key not in given and card.victim in (None, *v.owners)]
    drawn = (left[index] for index in shuffled(range(len(left)), "missions", luck))
    return [key or next(drawn) for key in given]


def _pass_setup(v: Variables, board: Board, first: int) -> None:
    waiting = [seat for seat in _seats_from(first, board) if v.reserves[seat]]
    if waiting:
        v.current = waiting[0]
    else:
        _begin_turn(v, board, 0)


def _begin_turn(v: Variables, board: Board, seat: int) -> None:
    v.current = seat
    v.reserves[seat] = board.reinforcements(seat)
    v.phase = "cards" if Cards(*v.cards[seat]).sets() else "reinforce"
    note(v, {"kind": "turn", "seat": seat, "amount": v.reserves[seat]})


def _turn_in(v: Variables, decisions: Decisions) -> None:
    """One set a turn, and more only while five cards remain."""
    name = decisions["card_set"]
    hand = Cards(*v.cards[v.current]).without(name)
    _set_hand(v, v.current, list(hand))
    v.reserves[v.current] += SETS[name].armies
    v.phase = "cards" if hand.must_turn_in else "reinforce"
    note(v, {"kind": "turn_in", "seat": v.current, "card_set": name, "amount": SETS[name].armies})


def _place(v: Variables, target: int, amount: int) -> None:
    v.armies[target] += amount
    v.reserves[v.current] -= amount
    note_placement(v, target, amount)


def _spread(v: Variables, board: Board) -> None:
    while v.reserves[v.current]:
        _place(v, neediest(board, v.current), 1)


def _after_placing(v: Variables, board: Board) -> None:
    if v.phase == "setup":
        _pass_setup(v, board, v.current + 1)
    elif not v.reserves[v.current]:
        v.phase = "attack"


def _attack(v: Variables, board: Board, move: Move, luck: Luck, to_the_end: bool) -> None:
    seat, defender = v.current, v.owners[move.target]
    battle = board.attack(*move, to_the_end=to_the_end, luck=luck)
    note_battle(v, move, defender, battle)
    if battle.conquered:
        v.conquered = True
        v.conquests[seat] += 1
        v.territories_lost[defender] += 1
    if defender not in v.owners:
        note(v, {"kind": "eliminate", "seat": seat, "defender": defender, "cards": v.card_counts[defender]})
        _set_hand(v, seat, [ours + theirs for ours, theirs in zip(v.cards[seat], v.cards[defender], strict=True)])
        _set_hand(v, defender, [0, 0, 0])


def _fortify(v: Variables, board: Board, move: Move) -> None:
    board.fortify(*move)
    note(v, {"kind": "fortify", "seat": v.current, "source": move.source, "target": move.target, "amount": move.armies})


def _end_turn(v: Variables, board: Board, luck: Luck, turn_limit: int) -> None:
    if v.conquered:
        earned = luck.draw("card", len(KINDS) - 1)
        _set_hand(v, v.current, [count + (kind == earned) for kind, count in enumerate(v.cards[v.current])])
        note(v, {"kind": "card", "seat": v.current})
    v.conquered = False
    v.turns += 1
    living = [seat for seat in _seats_from(v.current, board) if seat in v.owners]
    winners = (seat for seat in living if len(living) == 1 or MISSIONS[v.missions[seat]].is_done(board, seat))
    v.winner = next(winners, NOBODY)
    if v.winner != NOBODY or v.turns >= turn_limit:
        v.phase = "over"
    else:
        _begin_turn(v, board, living[1])


def _set_hand(v: Variables, seat: int, hand: list[int]) -> None:
    v.cards[seat], v.card_counts[seat] = hand, sum(hand)


def _seats_from(first: int, board: Board) -> list[int]:
    return [(first + offset) % board.players for offset in range(board.players)]


def _move(decisions: Decisions) -> Move:
    return Move(decisions["source"], decisions["target"], decisions["amount"])
