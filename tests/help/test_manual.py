"""The manual inside the site."""

import re

import pytest
from django.urls import get_resolver, reverse

from main.help import manual, topics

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
    assert [as_student.get(f"/help/deep/{name}").status_code for name in ("answers.md", "lake.png")] == [404, 404]
    assert client_of(assistant).get("/help/deep/answers.md").status_code == 200


@pytest.mark.parametrize("name", ["missing.md", "notes.txt", "deep", "../outside.md"])
def test_nothing_else_is_served(name, small_manual, as_teacher):
    assert as_teacher.get(f"/help/{name}").status_code == 404


def test_every_anchor_that_the_real_manual_links_to_is_on_its_page():
    pages = {reverse("help", args=[name]): manual.Page(name).html() for name in manual.files() if name.endswith(".md")}
    links = {link for html in pages.values() for link in re.findall(r'href="(/help/[^"#]*)#([^"]*)"', html)}
    assert links
    assert [(page, anchor) for page, anchor in links if f'id="{anchor}"' not in pages[page]] == []


@pytest.mark.parametrize("table", [topics.FOR_STUDENTS, topics.FOR_STAFF], ids=["students", "staff"])
def test_every_help_link_joins_a_real_page_to_a_real_section(table):
    for routes, topic in table.items():
        assert [route for route in routes.split() if route not in get_resolver().reverse_dict] == []
        name, _mark, anchor = topic.partition("#")
        assert anchor in ("", *manual.Page(name).sections), topic
        assert name in manual.FOR_STUDENTS or table is topics.FOR_STAFF


def test_help_leads_each_reader_to_their_own_part(as_student, as_teacher, course):
    def help_from(client, route, *args):
        link = re.search(r'href="([^"]*)">Help<', client.get(reverse(route, args=args)).text)[1]
        response = client.get(link, follow=True)
        assert response.status_code == 200
        return response.redirect_chain[-1][0].removeprefix("/help/")

    assert help_from(as_student, "experiments", course.pk) == "students.md#tournaments-and-the-lab"
    assert help_from(as_teacher, "experiments", course.pk) == "teaching/tournaments.md#experiments"
    assert help_from(as_student, "help", "glossary.md") == "students.md"
    assert help_from(as_teacher, "help", "glossary.md") == "README.md"


@pytest.mark.parametrize("name", [name for name in manual.FOR_STUDENTS if name.endswith(".md")])
def test_students_can_follow_every_link_and_see_every_picture_on_their_pages(name):
    assert manual.Page(name, for_students=True).html() == manual.Page(name).html()
