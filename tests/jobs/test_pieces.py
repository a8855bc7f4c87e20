"""Which saved pieces a resumed job may use."""

import sys
import zlib
from types import ModuleType

import pytest

from main.jobs import attempts, pieces, queue
from main.jobs.process import SharedFlags
from main.jobs.workbench import Workbench
from main.models import PieceBatch

pytestmark = pytest.mark.jobs


@pytest.fixture
def job(course, teacher):
    job = queue.submit(course, teacher, "experiment", "Resumed", {})
    attempts.claim(job)
    return job


@pytest.fixture
def attempt(job, monkeypatch):
    """One attempt, which saves every piece. A result says which attempt played it."""
    monkeypatch.setattr("main.jobs.workbench.SECONDS_BETWEEN_SAVES", 0)

    def attempt(name, asked, total=None):
        job.refresh_from_db()
        runner = Workbench(job, SharedFlags(may_run=True), workers=1).runner
        return list(runner.map(lambda _piece: name, asked, total))

    return attempt


def test_the_same_code_resumes(attempt):
    attempt("first", [range(2), range(2, 4)])
    assert attempt("second", [range(2), range(2, 4), range(4, 6)]) == ["first", "first", "second"]


def test_after_an_upgrade_it_starts_again_and_can_then_resume(attempt, job, monkeypatch):
    attempt("old", range(9), total=10)
    monkeypatch.setattr(pieces, "CODE", b"another release")
    assert attempt("new", range(2), total=10) == ["new", "new"]
    job.refresh_from_db()
    assert (job.batches.count(), job.progress) == (2, 0.2)
    assert attempt("later", range(3)) == ["new", "new", "later"]


def test_nothing_is_used_from_the_first_piece_that_differs(attempt):
    attempt("first", [range(2), range(2, 4), range(4, 6)])
    changed = [range(2), range(2, 3), range(4, 6)]
    assert attempt("second", changed) == attempt("third", changed) == ["first", "second", "second"]


def test_pieces_saved_without_keys_are_played_again(attempt, job):
    PieceBatch.objects.create(job=job, data=zlib.compress(b'"release 0.1"\n"release 0.1"'))
    assert attempt("new", range(3)) == ["new"] * 3


@pytest.mark.parametrize("is_package", [True, False])
def test_a_change_to_an_installed_engine_is_an_upgrade(monkeypatch, tmp_path, is_package):
    rules, module = tmp_path / "rules.py", ModuleType("auctions")
    vars(module).update({"__path__": [str(tmp_path)]} if is_package else {"__file__": str(rules)})
    monkeypatch.setitem(sys.modules, "auctions", module)
    engine = type("Auction", (), {"__module__": "auctions.rules"})()
    monkeypatch.setattr(pieces, "engines", lambda: [engine])

    def digest(source):
        rules.write_bytes(source)
        return pieces.digest_of_code()

    assert digest(b"FEE = 1\n") == digest(b"FEE = 1\r\n") != digest(b"FEE = 2\n")
