"""The manual inside the site."""

import re

import pytest
from django.urls import reverse

from main.help import manual

GUIDE = """# A *guide*

See [terms](glossary.md#a-round), [answers](deep/answers.md), [code](../engine/logic.py), [here](#the-end) and
[the web](https://example.org/). <script>alert(1)</script>

![A lake](deep/lake.png)

## The end

| Left | Right |
|---|--:|
| a | 1 |
"""


@pytest.fixture
def small_manual(tmp_path, settings):
    settings.MVSIM_DOCS = folder = tmp_path / "docs"
    (folder / "deep").mkdir(parents=True)
    (folder / "students.md").write_text(GUIDE)
    (folder / "glossary.md").write_text("# Glossary\n")
    (folder / "deep/answers.md").write_text("# Answers\n\n[Back](../students.md)\n")
    (folder / "deep/lake.png").write_bytes(b"picture")
    (folder / "notes.txt").write_text("Not a page")
    (tmp_path / "outside.md").write_text("# Outside\n")
    manual.files.cache_clear()
    yield
    manual.files.cache_clear()


def test_links_and_pictures_lead_into_the_site(small_manual, as_teacher):
    page = manual.Page("students.md")
    assert page.title == "A guide"
    assert re.findall(r'(?:href|src)="(.*?)"', page.html()) == [
        *("/help/glossary.md#a-round", "/help/deep/answers.md", "#the-end", "https://example.org/"),
        "/help/deep/lake.png",
    ]
    assert ", code, " in page.html()
    assert '<h2 id="the-end">' in page.html()
    assert not re.search("<script|style=", page.html())
    assert 'href="/help/students.md"' in as_teacher.get("/help/deep/answers.md").text
    picture = as_teacher.get("/help/deep/lake.png")
    assert (picture["Content-Type"], b"".join(picture.streaming_content)) == ("image/png", b"picture")


def test_students_get_only_their_own_pages_and_no_dead_links(small_manual, as_student, assistant, client_of):
    page = as_student.get("/help/students.md").text
    assert ("/help/glossary.md" in page, "answers.md" in page) == (True, False)
    assert as_student.get("/help/deep/answers.md").status_code == 404
    assert client_of(assistant).get("/help/deep/answers.md").status_code == 200


@pytest.mark.parametrize("name", ["missing.md", "notes.txt", "deep", "../outside.md"])
def test_nothing_else_is_served(name, small_manual, as_teacher):
    assert as_teacher.get(f"/help/{name}").status_code == 404


def test_every_anchor_that_the_real_manual_links_to_is_on_its_page():
    pages = {reverse("help", args=[name]): manual.Page(name).html() for name in manual.files() if name.endswith(".md")}
    links = {link for html in pages.values() for link in re.findall(r'href="(/help/[^"#]*)#([^"]*)"', html)}
    assert links
    assert [(page, anchor) for page, anchor in links if f'id="{anchor}"' not in pages[page]] == []
