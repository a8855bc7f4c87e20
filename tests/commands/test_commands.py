"""The `mvsim` command, run as a user runs it."""

import json
import socket
from urllib.request import Request, urlopen

import pytest
from django.templatetags.static import static

from engine.logic import default_state
from tests.helpers import ROOT, run, serving


@pytest.fixture
def data_dir(tmp_path):
    return tmp_path / "data"


def page(url, **headers):
    with urlopen(Request(url, headers=headers), timeout=30) as response:
        return response.read().decode()


def test_serve_sets_itself_up_and_keeps_its_key(data_dir):
    with serving(data_dir, "--demo") as url:
        assert page(f"{url}/healthz") == "ok\n"
        assert "Try the demo" in page(url)
        assert "Try the demo" not in page(url, **{"X-Forwarded-For": "192.0.2.7"})
    key = (data_dir / "secret_key").read_text()
    with serving(data_dir) as url:
        assert "Try the demo" not in page(url)
        assert "Bootstrap" in page(url + static("deform/css/bootstrap.min.css"))
    assert len(key) >= 50
    assert key == (data_dir / "secret_key").read_text()
    assert (
        run(data_dir, "shell", "-v0", "-c", "from django.conf import settings; print(settings.DEBUG)").stdout
        == "False\n"
    )


def test_serve_explains_what_stops_it(data_dir, tmp_path):
    (tmp_path / "file").write_text("not a database, and not a folder either")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        failures = {
            "Try another --host or --port": run(data_dir, "serve", "--port", taken.getsockname()[1]),
            "a port is a number": run(data_dir, "serve", "--port", "70000"),
            "Set MVSIM_DATA_DIR": run(tmp_path / "file", "serve"),
            "cannot be opened": run(data_dir, "serve", MVSIM_EVENTS_CSV="missing.csv"),
            "The database cannot be used": run(data_dir, "serve", DATABASE_URL=f"sqlite:///{tmp_path}/file"),
            "DATABASE_URL": run(data_dir, "serve", DATABASE_URL="nonsense"),
        }
    for reason, done in failures.items():
        assert (done.returncode > 0, reason in done.stderr, "Traceback" in done.stderr) == (True, True, False), (
            done.stderr
        )


def test_check_state_prints_the_state_as_it_would_be_stored(data_dir):
    done = run(data_dir, "check_state", ROOT / "tests/data/village/default-state.json")
    assert json.loads(done.stdout) == default_state("village")


def test_check_state_forgives_what_can_mean_only_one_thing(data_dir, tmp_path):
    content = '{"coefficients": {"plots": "6"}, "variables": {"built": [" Road"]}}'
    (tmp_path / "state.json").write_text(content, encoding="utf-16")
    state = json.loads(run(data_dir, "check_state", "state.json").stdout)
    assert (state["coefficients"]["plots"], state["variables"]["built"]) == (6, ["road"])


@pytest.mark.parametrize(
    ("content", "faults"),
    [
        ('{"variables": {"cash": "a", "gold": 1}, "coefficients": {"plots": 0}}', ["variables.cash", "gold", "plots"]),
        ('{"variables": {"cash": "1.500"}}', ["variables.cash: Must be a number"]),
        ('{"variables": {"cash": NaN}}', ["variables.cash: Must be a number"]),
        ('{"variables": {"cash": 1, "cash": 2}}', ["“cash” is given twice"]),
        ('{"variables": {\n"cash" 1}}', ["Line 2, column 8"]),
        ("[" * 100_000, ["nested too deeply"]),
    ],
    ids=range(6),
)
def test_check_state_names_each_fault(data_dir, tmp_path, content, faults):
    (tmp_path / "state.json").write_text(content)
    done = run(data_dir, "check_state", "state.json")
    assert (done.returncode, done.stdout) == (1, "")
    assert all(fault in done.stderr for fault in faults)


def test_check_events_prints_the_events(data_dir):
    assert len(json.loads(run(data_dir, "check_events", ROOT / "events.csv").stdout)) >= 50


def test_check_state_takes_columbias_format_and_keeps_its_notes_out_of_the_state(data_dir):
    done = run(data_dir, "check_state", ROOT / "tests/data/columbia/state.json")
    assert (done.returncode, json.loads(done.stdout)["variables"]["village_fund"]) == (0, 7500)
    assert "no counterpart here, left out: goats" in done.stderr


def test_check_events_takes_columbias_layout_and_names_the_rows_that_it_cannot(data_dir):
    done = run(data_dir, "check_events", ROOT / "tests/data/columbia/events.csv")
    assert (done.returncode, len(json.loads(done.stdout))) == (1, 6)
    assert "Row 8, After Condition: “Gossip” cannot be translated" in done.stderr


def test_check_events_says_why_a_file_cannot_be_read(data_dir):
    done = run(data_dir, "check_events", "missing.csv")
    assert (done.returncode, done.stdout, "cannot be opened" in done.stderr) == (1, "", True)
