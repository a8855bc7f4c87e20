"""Installed from a wheel or a git URL, the site serves from outside the checkout, and the engines play without it."""

import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

import pytest

from engine.registry import engines
from tests.commands.test_commands import page
from tests.helpers import ROOT, serving, skip_without

pytestmark = pytest.mark.packaging


def call(*command, cwd):
    options = {"cwd": cwd, "capture_output": True, "text": True, "timeout": 600}
    done = subprocess.run([str(part) for part in command], **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def scripts_of(home):
    return sysconfig.get_paths("venv", {"base": str(home), "platbase": str(home)})["scripts"]


@pytest.fixture
def source(tmp_path):
    """A repository of the working tree, so that uncommitted work is tested too."""
    if not shutil.which("git"):
        skip_without("git")
    folder = tmp_path / "source"
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*", "data", "dist", "__pycache__"))
    call("git", "init", cwd=folder)
    call("git", "add", ".", cwd=folder)
    call("git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-m", "Test", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """One environment for both routes, so that the dependencies are installed once."""
    folder = tmp_path_factory.mktemp("venv")
    venv.create(folder)
    return folder


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_serves_on_its_own(tmp_path, source, home, route):
    requirement = f"git+{source.as_uri()}"
    if route == "wheel":
        call(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", cwd=source)
        (requirement,) = (tmp_path / "dist").glob("*.whl")
    python = shutil.which("python", path=scripts_of(home))
    pip = [sys.executable, "-m", "pip", "--python", python]
    call(*pip, "uninstall", "--yes", "mvsim", cwd=tmp_path)
    call(*pip, "install", "--no-compile", requirement, cwd=tmp_path)
    shutil.rmtree(source)

    with serving(tmp_path / "data", "--demo", command=[Path(scripts_of(home)) / "mvsim"]) as url:
        assert page(f"{url}/healthz") == "ok\n"
        assert "Play as the demo student" in page(url)
        static_url = re.search(r"/static/\w+/", page(url))[0]
        assert "<symbol" in page(f"{url}{static_url}village/art.svg")
    manual = call(python, "-c", "from mvsim.locations import ASSETS; print(*ASSETS.glob('docs/*/*'))", cwd=tmp_path)
    assert all(name in manual for name in ("malaria.md", "grades.md", "class.png"))


PLAY_EVERY_GAME = """
from importlib.metadata import distributions
from engine.registry import engines
from engine.table import Table

print(*(package.name for package in distributions()))
for engine in engines():
    table = Table.begin(engine, engine.default_state(), seed=1)
    table.play_out(lambda state, seat: engine.bots[engine.ladder[2]])
    print(engine.key, engine.version, table.finished)
"""


def test_the_engines_install_alone_and_play(tmp_path, source):
    call(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", "engine", cwd=source)
    shutil.rmtree(source)
    venv.create(tmp_path / "venv")
    python = shutil.which("python", path=scripts_of(tmp_path / "venv"))
    call(sys.executable, "-m", "pip", "--python", python, "install", *(tmp_path / "dist").glob("*.whl"), cwd=tmp_path)

    shipped = [engine for engine in engines() if type(engine).__module__.startswith("engine.")]
    assert {engine.key for engine in shipped} == {"dilemma", "mod10", "pairs", "risk", "village"}
    printed = call(python, "-I", "-c", PLAY_EVERY_GAME, cwd=tmp_path).splitlines()
    assert printed == ["mvsim-engine", *(f"{engine.key} {engine.version} True" for engine in shipped)]
    lab = subprocess.run([python, "-I", "-m", "engine.lab"], capture_output=True, text=True, timeout=60)
    assert "engine[lab]" in lab.stderr.splitlines()[-1]


def test_the_two_distributions_agree():
    site, alone = (
        tomllib.loads((ROOT / folder / "pyproject.toml").read_text())["project"] for folder in ("", "engine")
    )
    assert alone["version"] == site["version"]
    assert alone["entry-points"]["mvsim.engines"] == site["entry-points"]["mvsim.engines"]
    wanted = {line for extra in ("events", "lab", "charts") for line in alone["optional-dependencies"][extra]}
    assert wanted <= set((ROOT / "requirements.txt").read_text().splitlines())
