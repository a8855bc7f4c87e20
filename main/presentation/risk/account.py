"""The log, gathered into what each player did. A bot's turn may have a hundred entries, and is told in a few lines."""

from collections import Counter
from dataclasses import dataclass, field

from engine.risk.variables import Entry


@dataclass
class Deeds:
    seat: int
    placed: Counter[int] = field(default_factory=Counter)
    """Armies by territory."""
    taken: dict[int, list[int]] = field(default_factory=dict)
    """Territories, by the seat that lost them."""
    battles: list[Entry] = field(default_factory=list)
    others: list[Entry] = field(default_factory=list)
    """Cards, eliminations and the fortification."""

    @property
    def is_empty(self) -> bool:
        return not (self.placed or self.battles or self.others)


def account_of(log: list[Entry]) -> list[Deeds]:
    by_seat: dict[int, Deeds] = {}
    account = []
    for entry in log:
        seat = entry["seat"]
        # In the set-up players alternate, and each is told once.
        if entry["kind"] == "turn" or seat not in by_seat:
            by_seat[seat] = Deeds(seat)
            account.append(by_seat[seat])
        deeds = by_seat[seat]
        if entry["kind"] == "place":
            deeds.placed[entry["target"]] += entry["amount"]
        elif entry["kind"] == "attack":
            deeds.battles.append(entry)
            if entry["conquered"]:
                deeds.taken.setdefault(entry["defender"], []).append(entry["target"])
        elif entry["kind"] != "turn":
            deeds.others.append(entry)
    return [deeds for deeds in account if not deeds.is_empty]
