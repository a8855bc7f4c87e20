"""The lab on a real Dask scheduler with two worker processes, all on loopback."""

import io
import json
import os
import signal
import socket
import sys
import time
from contextlib import contextmanager

import pytest

from engine.lab import LabError, Runner, evolve, simulate, tournament
from engine.lab.cli import main
from tests.helpers import skip_without

pytestmark = pytest.mark.jobs

try:
    import distributed
except ImportError:
    distributed = None

RUNS = {
    "simulate": lambda runner: simulate("village", 160, bot="random", seed=3, runner=runner),
    "tournament": lambda runner: tournament("village", ["random", "random"], 80, seed=3, runner=runner),
    "evolve": lambda runner: evolve(
        "village",
        population=6,
        generations=3,
        games=2,
        playoff=2,
        judge=4,
        seed=3,
        runner=runner,
    ),
}


@contextmanager
def local_cluster(workers):
    if distributed is None:
        skip_without("the dask extra")
    with distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        scheduler_port=0,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=50,
    ) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def cluster():
    with local_cluster(2) as running:
        yield running


def pids_of(cluster):
    cluster.wait_for_workers(2, timeout=60)
    return [nanny.pid for nanny in cluster.workers.values()]


def test_both_workers_share_the_pieces_and_none_runs_here(cluster):
    def where(piece):
        time.sleep(0.02)
        return [piece, os.getpid()]

    pids = pids_of(cluster)
    results = list(Runner(1, scheduler=cluster.scheduler_address).map(where, range(20)))
    assert [piece for piece, _pid in results] == list(range(20))
    assert {pid for _piece, pid in results} == set(pids)


def test_the_command_takes_the_option_or_the_setting(cluster, capsys, monkeypatch):
    def printed(*more):
        status = main(["simulate", "village@1", "--bot", "random", "--games", "30", "--seed", "1", "--json", *more])
        return status, capsys.readouterr()

    alone = json.loads(printed("--workers", "1")[1].out)
    monkeypatch.setenv("MVSIM_SCHEDULER", "nonsense://here")
    status, refused = printed()
    assert (status, refused.err) == (
        1,
        "mvsim lab: scheduler: nonsense://here is not an address such as tcp://HOST:8786.\n",
    )
    assert json.loads(printed("--scheduler", cluster.scheduler_address)[1].out) == alone
    assert json.loads(printed("--scheduler", "", "--workers", "1")[1].out) == alone


def test_a_sweep_and_its_file_of_rounds_are_those_of_one_machine(cluster):
    def run(runner):
        file, sweep = io.StringIO(), {"game_length": [2, 3]}
        result = simulate("village@2", 45, sweep=sweep, record="cash", rounds_csv=file, seed=3, runner=runner)
        return result.as_json(), file.getvalue()

    assert run(Runner(scheduler=cluster.scheduler_address)) == run(Runner(1))


def test_a_failure_in_a_piece_keeps_its_reason(cluster):
    def broken(view, seat, luck):
        raise ValueError("No idea")

    with pytest.raises(LabError, match=r"The bot broken failed.*No idea"):
        simulate("village", 5, bot=broken, runner=Runner(scheduler=cluster.scheduler_address))


@pytest.mark.parametrize("command", RUNS)
def test_the_result_is_that_of_one_machine_even_if_a_worker_is_killed(cluster, command):
    expected = RUNS[command](Runner(1)).as_json()
    assert RUNS[command](Runner(scheduler=cluster.scheduler_address)).as_json() == expected

    victims = pids_of(cluster)[:1]

    def kill_midway(done, total):
        if victims and 0 < done < total:
            os.kill(victims.pop(), signal.SIGKILL)

    assert RUNS[command](Runner(progress=kill_midway, scheduler=cluster.scheduler_address)).as_json() == expected
    assert not victims


def test_a_scheduler_without_workers_is_refused():
    with local_cluster(0) as empty, pytest.raises(LabError, match="has no workers"):
        simulate("village", 5, runner=Runner(scheduler=empty.scheduler_address))


@pytest.mark.parametrize(("loss", "reason"), [("workers", "has lost all its workers"), ("scheduler", "was lost")])
def test_losing_the_whole_cluster_ends_the_run(monkeypatch, loss, reason):
    with local_cluster(1) as small:
        monkeypatch.setattr("engine.lab.cluster.SECONDS_WITHOUT_WORKERS", 0.2)
        monkeypatch.setattr("engine.lab.cluster.SECONDS_BETWEEN_CHECKS", 0.1)
        results = Runner(scheduler=small.scheduler_address).map(time.sleep, [0.05] * 1000)
        next(results)
        small.scale(0) if loss == "workers" else small.close()
        with pytest.raises(LabError, match=reason):
            list(results)


def test_an_address_where_nothing_listens_is_refused(cluster, monkeypatch):
    monkeypatch.setattr("engine.lab.cluster.SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(LabError, match="No Dask scheduler answers"):
            simulate("village", 5, runner=Runner(scheduler=f"tcp://127.0.0.1:{reserved.getsockname()[1]}"))


def test_without_dask_the_reason_names_the_extra(monkeypatch):
    monkeypatch.delitem(sys.modules, "engine.lab.cluster", raising=False)
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(LabError, match="Dask is not installed"):
        simulate("village", 5, runner=Runner(scheduler="inproc://unused"))
