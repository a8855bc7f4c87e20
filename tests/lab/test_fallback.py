"""Without its kernel, the lab warns and gives the same results."""

import json
import subprocess
import sys
from collections import Counter

import numba
import numpy as np
import pytest

from engine.lab import LabError, simulate
from engine.lab.fallback import KernelWarning
from engine.lab.kit import Kit, kit_for
from engine.registry import get_engine
from tests.helpers import ROOT

MOD10 = get_engine("mod10")
SEEDS = np.arange(5, dtype=np.uint64)
PLAY = """
from engine.lab import simulate, tournament
options = {"seed": 1, "workers": 1}
reports = [
    simulate("mod10", 30, detect_loops=True, **options),
    simulate("dilemma", 10, state="crossed-wires", **options),
    simulate("risk", 2, state="duel", bot="random", opponents="random", **options),
    tournament("dilemma", bots=["tit-for-tat", "random", "defector"], games=3, state="crossed-wires", **options),
]
results = [report.as_json() for report in reports]
"""


def test_without_numba_every_engine_warns_and_plays_the_same_games():
    script = f"import json, sys\nsys.modules['numba'] = None\n{PLAY}\nprint(json.dumps(results))"
    ran = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=False)
    with_kernels = {}
    exec(PLAY, with_kernels)
    assert ran.returncode == 0, ran.stderr
    assert json.loads(ran.stdout) == json.loads(json.dumps(with_kernels["results"]))
    assert ran.stderr.count("plays by the readable rules") == 4


def test_a_kernel_that_will_not_compile_is_tried_once():
    tries = Counter()

    class Broken(Kit):
        def play(self, start, bots, seeds):
            tries["play"] += 1
            return numba.njit(lambda: json.dumps(1))()

    game = MOD10.default_state(), [MOD10.bots["standard"]], SEEDS
    with pytest.warns(KernelWarning, match="TypingError") as warned:
        batches = [Broken(MOD10).play(*game) for _ in range(2)]
    assert [batch.rounds.tolist() for batch in batches] == [Kit(MOD10).play(*game).rounds.tolist()] * 2
    assert (len(warned), tries["play"]) == (1, 1)


def test_a_kit_that_will_not_import_gives_way_to_the_plain_one():
    class Outside(type(MOD10)):
        kit = "no_such_package.kit:Kit"

    with pytest.warns(KernelWarning, match="no_such_package"):
        assert type(kit_for(Outside())) is Kit


@pytest.mark.filterwarnings("error")
def test_a_bots_own_fault_is_not_blamed_on_the_kernel():
    def bot(view, seat, luck):
        raise ImportError("The bot lacks a library.")

    with pytest.raises(LabError, match="lacks a library"):
        simulate("mod10", 5, bot=bot, seed=1, workers=1)
