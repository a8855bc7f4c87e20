"""The rules of Mod10: deal round the piles, and put triplets that sum to a multiple of 10 under the deck."""

from collections import deque
from collections.abc import Iterator
from typing import Any

from engine.contract import Decisions, State
from engine.luck import Luck
from engine.mod10.cards import is_real_choice, read_cards, shuffled, split, valid_triplets, values
from engine.mod10.variables import FILTER_TURN, FIRST_DEAL, MOVES_SHOWN, PILES, Coefficients, Played, Variables


def start(state: State, luck: Luck) -> State:
    """Deal the first cards, unless the starting state has its piles laid out."""
    v = Variables.load(state["variables"])
    deck, piles = read_cards(v.deck) or shuffled(luck), [read_cards(pile) for pile in v.piles]
    if not piles:
        deck, piles = deck[FIRST_DEAL:], [deck[pile:FIRST_DEAL:PILES] for pile in range(PILES)]
        v.current_pile = 0
    v.deck, v.piles = " ".join(deck), [" ".join(pile) for pile in piles]
    return Game({**state, "variables": vars(v)}).state()


def play(state: State, decisions: Decisions) -> State:
    game = Game(state)
    played = list(game.follow(decisions))
    v = game.v
    v.skip, v.last_moves = decisions["skip"], played[-MOVES_SHOWN:]
    v.last_dealt = sum(one["move"] == "deal" for one in played)
    v.last_taken = len(played) - v.last_dealt
    v.last_cleared = [one["pile"] for one in played if one["cleared"]]
    return game.state()


class Game:
    """The cards of a state, laid out to be moved."""

    def __init__(self, state: State) -> None:
        self.v, self.c = Variables.load(state["variables"]), Coefficients.load(state["coefficients"])
        self.deck = deque(self.v.deck.split())
        self.piles = [pile.split() for pile in self.v.piles]
        self.seen = {position["values"]: position["turn"] for position in self.v.positions_seen}

    @property
    def pile(self) -> list[str]:
        return self.piles[self.v.current_pile]

    def follow(self, decisions: Decisions) -> Iterator[Played]:
        """Make the move and, when skipping ahead, every move after it until there is a real choice."""
        self.v.choices_made += is_real_choice(self.pile)
        yield self._make(decisions["move"])
        while decisions["skip"] and not self.v.outcome and not is_real_choice(self.pile):
            yield self._make("auto")

    def state(self) -> State:
        v = self.v
        v.deck, v.cards_in_deck = " ".join(self.deck), len(self.deck)
        v.piles, v.piles_cleared = [" ".join(pile) for pile in self.piles], self.piles.count([])
        v.valid_triplets = [] if v.outcome else valid_triplets(self.pile)  # type: ignore[assignment]
        v.positions_seen = [{"turn": turn, "values": position} for position, turn in self.seen.items()]
        return {"variables": vars(v), "coefficients": vars(self.c)}

    def _make(self, move: Any) -> Played:
        if move == "auto":
            move = next(iter(valid_triplets(self.pile)), "deal")
        turn = self.v.turns + (move == "deal")
        cards = " ".join(self._deal() if move == "deal" else self._take(move))
        return Played(turn=turn, pile=self.v.current_pile, move=move, cards=cards, cleared=not self.pile)

    def _deal(self) -> list[str]:
        v = self.v
        v.current_pile = (v.current_pile + 1) % PILES
        while not self.pile:
            v.current_pile = (v.current_pile + 1) % PILES
        self.pile.append(self.deck.popleft())
        v.turns += 1
        if not self.deck:
            v.outcome = "loss"
        elif v.turns >= self.c.turn_limit:
            v.outcome = "timeout"
        elif v.turns == FILTER_TURN and self.piles.count([]) < self.c.filter:
            v.outcome = "filtered"
        return self.pile[-1:]

    def _take(self, triplet: str) -> list[str]:
        v = self.v
        taken, self.piles[v.current_pile] = split(self.pile, triplet)
        self.deck.extend(taken)
        v.triplets_taken += 1
        if not self.pile:
            self.seen.clear()  # A pile never comes back, so neither can those positions.
        elif self.c.detect_loops:
            self._look_for_loop()
        if not any(self.piles):
            v.turns += 1  # The turn counts, though there is no pile to deal to.
            v.outcome = "win"
        return taken

    def _look_for_loop(self) -> None:
        """Suits, and which pile has which number, make no difference to how a game goes on."""
        v = self.v
        in_order = [*self.piles[v.current_pile :], *self.piles[: v.current_pile], list(self.deck)]
        position = " ".join(values(cards) for cards in in_order if cards)
        if position in self.seen:
            v.outcome, v.loop_length = "loop", v.turns - self.seen[position]
        else:
            self.seen[position] = v.turns
