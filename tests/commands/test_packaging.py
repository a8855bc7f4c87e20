"""Installed from a wheel or a git URL, the site serves from outside the checkout."""

import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.commands.test_commands import page
from tests.helpers import ROOT, serving, skip_without

pytestmark = pytest.mark.packaging


def call(*command, cwd):
    subprocess.run([str(part) for part in command], cwd=cwd, check=True, capture_output=True, timeout=600)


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
    paths = sysconfig.get_paths("venv", {"base": str(home), "platbase": str(home)})
    python = shutil.which("python", path=paths["scripts"])
    pip = [sys.executable, "-m", "pip", "--python", python]
    call(*pip, "uninstall", "--yes", "mvsim", cwd=tmp_path)
    call(*pip, "install", "--no-compile", requirement, cwd=tmp_path)
    shutil.rmtree(source)

    with serving(tmp_path / "data", "--demo", command=[Path(paths["scripts"]) / "mvsim"]) as url:
        assert page(f"{url}/healthz") == "ok\n"
        assert "Play as the demo student" in page(url)
        static_url = re.search(r"/static/\w+/", page(url))[0]
        assert "<symbol" in page(f"{url}{static_url}village/art.svg")
