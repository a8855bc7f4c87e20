import doctest
import re
import shlex

import pytest
from django.core.management import get_commands

from engine.events_file import read_events
from engine.lab.arguments import parse
from engine.registry import get_engine
from main.campus.affiliations import membership_in
from tests.helpers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
COMMAND = re.compile(r"(?:^|`|bin/|-u mvsim )mvsim ([a-z_]+)", re.MULTILINE)
EXAMPLES = [ROOT / "tests/data/released-examples.txt", *(page for page in PAGES if b">>> " in page.read_bytes())]


@pytest.mark.parametrize("page", EXAMPLES, ids=lambda page: page.name)
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (result.failed, result.attempted > 0) == (0, True)


def lab_commands(page):
    """The words after `mvsim lab`, up to any pipe, redirection or comment."""
    text = page.read_text(encoding="utf-8").replace("\\\n", "")
    return [shlex.split(line) for line in re.findall(r"^(?:\.venv/bin/)?mvsim lab ([^|>#\n]*)", text, re.MULTILINE)]


# The engine guide's example is a package of its own, which tests/presentation/test_example_engine.py installs.
LAB_PAGES = [page for page in PAGES if lab_commands(page) and page.name != "engines.md"]


@pytest.mark.parametrize("page", LAB_PAGES, ids=lambda page: page.name)
def test_the_lab_understands_every_command_shown(page):
    for command, *words in lab_commands(page):
        assert vars(parse(command, words))


def test_the_commands_named_exist():
    named = {name for page in PAGES for name in COMMAND.findall(page.read_text(encoding="utf-8"))}
    assert "serve" in named
    assert named <= {"lab", *get_commands()}


def test_the_settings_named_are_those_that_are_read():
    code = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "mvsim").glob("*.py"))
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    named = set(re.findall(r"\bMVSIM_\w+", text)) - {"MVSIM_TEST_DATABASE_URL"}
    assert named == set(re.findall(r'\("(MVSIM_\w+)"', code))


def test_the_example_mapper_reads_affiliations(settings):
    text, names = (ROOT / "docs/site/sign-in.md").read_text(encoding="utf-8"), {}
    exec(re.search(r"```python\n(.*?)```", text, re.DOTALL)[1], names)
    settings.COURSEAFFILS_COURSESTRING_MAPPER = names["Mapper"]
    found = [membership_in(f"econ101:{role}") for role in ("student", "teacher", "auditor")]
    assert found == [("econ101:student", False), ("econ101:student", True), None]


def test_the_example_events_load():
    example = re.search(
        r"```csv\n(.*?)```", (ROOT / "docs/reference/events.md").read_text(encoding="utf-8"), re.DOTALL
    )[1]
    assert len(read_events(example, get_engine("village"))) == 2


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_pages_that_code_names_exist():
    folders = ("benchmarks", "engine", "examples", "main", "mvsim")
    code = "".join(path.read_text(encoding="utf-8") for folder in folders for path in (ROOT / folder).rglob("*.py"))
    named = set(re.findall(r"\bdocs/[\w/-]+\.md", code))
    assert named
    assert {page for page in named if not (ROOT / page).exists()} == set()


def test_every_page_and_picture_is_linked_to():
    links = ((page, path) for page in PAGES for path in re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8")))
    linked = {(page.parent / path).resolve() for page, path in links}
    assert {path for path in (ROOT / "docs").rglob("*.*") if path not in linked} == set()


def test_the_buttons_that_the_guides_name_are_in_the_site():
    """Bold text that starts with a capital and is no sentence names a button, a tab or a field."""
    sources = [*ROOT.glob("templates/**/*.html"), *ROOT.glob("main/**/*.py"), *ROOT.glob("engine/**/*.py")]
    site = "".join(path.read_text(encoding="utf-8") for path in sources).replace("’", "'")
    guides = [ROOT / "docs/students.md", ROOT / "docs/instructors.md", *(ROOT / "docs/teaching").glob("*.md")]
    bold = re.findall(r"\*\*(.+?)\*\*", " ".join("".join(page.read_text(encoding="utf-8") for page in guides).split()))
    named = {words for words in bold if words[0].isupper() and words[-1] not in ".,:"}
    assert "Begin the game" in named
    assert {words for words in named if not re.search(f"[\"']{re.escape(words)}", site)} == set()
