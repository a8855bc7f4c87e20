"""Presenters that a package names in the entry-point group mvsim.presenters."""

import pytest

from engine.registry import get_engine
from main.presentation import _presenter_class, presenter_for
from main.presentation.base import Presenter
from main.presentation.generic import GenericPresenter
from mvsim.locations import presenters_folders
from tests.helpers import begin


class ForAll(GenericPresenter):
    pass


class ForSecond(GenericPresenter):
    pass


class WithoutTemplates(GenericPresenter):
    folder = "nowhere"


class Unfinished(Presenter):
    folder = "generic"


@pytest.fixture
def name_presenters(tmp_path, monkeypatch):
    def name(*lines):
        (folder := tmp_path / "pages-1.0.dist-info").mkdir()
        (folder / "METADATA").write_text("Metadata-Version: 2.1\nName: pages\nVersion: 1.0\n")
        (folder / "entry_points.txt").write_text("\n".join(["[mvsim.presenters]", *lines]))
        monkeypatch.syspath_prepend(tmp_path)
        _presenter_class.cache_clear()

    yield name
    _presenter_class.cache_clear()


def test_one_named_for_a_version_comes_before_one_named_for_the_key(name_presenters):
    name_presenters(f"auction@2 = {__name__}:ForSecond", f"auction = {__name__}:ForAll")
    assert [type(presenter_for(get_engine("auction", version))) for version in (1, 2)] == [ForAll, ForSecond]


@pytest.mark.parametrize(
    "target",
    ["missing.pages:Pages", "not a name", "builtins:str", f"{__name__}:WithoutTemplates", f"{__name__}:Unfinished"],
)
def test_a_broken_one_is_logged_and_the_game_is_still_played(
    name_presenters, student, course, as_student, caplog, target
):
    name_presenters(f"auction = {target}")
    assert presenters_folders("templates") == []
    page = as_student.get(begin(student, course, "auction-2/default").get_absolute_url())
    assert (page.status_code, b'name="bid"' in page.content) == (200, True)
    assert f"The presenter {target} could not be loaded." in caplog.text
