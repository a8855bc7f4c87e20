"""The starting states that Mod10 ships. Each tells the player of a loop, which the lab's default state does not."""

from engine.contract import Scenario

_LOOPS = {"detect_loops": True}
_WINNABLE = (
    "As 9c 3s 8s Qd Js 6s 4c 3d Kc 5s Jc Ac 2h 4s 3c 7c Th 8h 9d 2s 7s Ad 7d Qs 3h "
    "Td Jh Kh 2c 2d Ts 6c Kd 5d Ah 8c Qc 9h 6d Ks 8d 4h Qh 7h 5c 5h Tc 6h 4d 9s Jd"
)
_LOOPING = (
    "9d 6c Ac 7d 2c Jd Kd 5c 4d 5d Ts Qc 3s 6d As Qh 8c 9c Ks 9s 6s 4s 2h Qd Jh Kh "
    "5s 5h 8h Ah 8s 3d 7s Jc 3h Js 3c Th 2d 9h 6h 4h 8d 7h Td Qs Tc 4c 7c 2s Kc Ad"
)

SCENARIOS = (
    Scenario("shuffled", "A shuffled deck", "Clear all seven piles. About one deal in 43 is won.", {}, _LOOPS),
    Scenario(
        "winnable",
        "A deal that can be won",
        "The same deck for everyone. The right choices clear every pile.",
        {"deck": _WINNABLE},
        _LOOPS,
    ),
    Scenario(
        "looping",
        "Round and round",
        "The same deck for everyone. Always take the first triplet offered, and the game goes round for ever.",
        {"deck": _LOOPING},
        _LOOPS,
    ),
    Scenario(
        "filtered",
        "A good start or none",
        "The game is given up at turn 7 unless a pile is gone by then.",
        {},
        _LOOPS | {"filter": 1},
    ),
)
