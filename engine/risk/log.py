"""The account of what has happened since the first seat, the student's, last moved."""

from engine.risk.board import Battle, Move
from engine.risk.variables import LOG_LENGTH, ROLLS_SHOWN, Entry, Throw, Variables


def note(v: Variables, entry: Entry) -> None:
    v.log_dropped += len(v.log) == LOG_LENGTH
    v.log = [*v.log[1 - LOG_LENGTH :], entry]


def note_placement(v: Variables, target: int, amount: int) -> None:
    for index in reversed(range(len(v.log))):
        earlier = v.log[index]
        if earlier["kind"] != "place":
            break
        if earlier["target"] == target:
            v.log = v.log.copy()
            v.log[index] = {**earlier, "amount": earlier["amount"] + amount}
            return
    note(v, {"kind": "place", "seat": v.current, "target": target, "amount": amount})


def note_battle(v: Variables, move: Move, defender: int, battle: Battle) -> None:
    dice = [Throw(attack=list(roll.attack), defence=list(roll.defence)) for roll in battle.rolls[-ROLLS_SHOWN:]]
    entry: Entry = {
        "kind": "attack",
        "seat": v.current,
        "source": move.source,
        "target": move.target,
        "amount": move.armies,
        "defender": defender,
        "lost": battle.lost,
        "killed": battle.killed,
        "conquered": battle.conquered,
        "rolls": len(battle.rolls),
        "dice": dice,
    }
    if v.log and (last := v.log[-1])["kind"] == "attack" and (last["source"], last["target"]) == move[:2]:
        entry["amount"] += last["lost"]
        entry["lost"] += last["lost"]
        entry["killed"] += last["killed"]
        entry["rolls"] += last["rolls"]
        entry["dice"] = (last["dice"] + dice)[-ROLLS_SHOWN:]
        v.log = v.log[:-1]
    note(v, entry)
