"""Markdown from users is safe on the site's pages."""

import re

import pytest

from main.web.markdown import markdown, summary


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        '<a href="/" onclick="x">a</a>',
        "[a](javascript:alert(1))",
        "[a](JaVa&#x73;cript:alert(1))",
        "<javascript:alert(1)>",
        "[a][b]\n\n[b]: vbscript:x",
        "![a](data:image/png;base64,AAAA)",
        "[a](//example)",
        "the end.it",
    ],
)
def test_html_and_unsafe_links_stay_text(text):
    assert set(re.findall(r"<(\w+)", markdown(text))) == {"div", "p"}


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("See https://example.org/a.", 'See <a href="https://example.org/a">https://example.org/a</a>.'),
        ("[a](/help/) [b](mailto:t@example.org)", '<a href="/help/">a</a> <a href="mailto:t@example.org">b</a>'),
        ("![A map](https://example.org/m.png)", '<a href="https://example.org/m.png">A map</a>'),
        ("[![A map](https://example.org/m.png)](/a)", '<a href="/a">A map</a>'),
        ("One\n    two", "One<br />\ntwo"),
    ],
)
def test_links_work_and_no_image_is_loaded(text, html):
    assert markdown(text) == f'<div class="prose"><p>{html}</p>\n</div>'


def test_headings_fit_under_the_pages_and_skip_no_level():
    assert re.findall(r"<h(\d)>", markdown("## a\n##### b\n# c\n### d\n#### e\n##### f\n###### g")) == list("3434566")


def test_a_table_has_no_inline_style():
    html = markdown("| a |\n|--:|\n| 1 |")
    assert ('<td class="text-end">' in html, "style" in html) == (True, False)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("# Week 1\n\nKeep *all*\n[alive](/a) & <well>.\n\nMore.", "Keep all alive & <well>."),
        ("Do this:\n\n- farm\n- fish", "Do this: farm · fish"),
        ("word " * 20, "word word word word word word…"),
        ("---", ""),
    ],
)
def test_a_summary_is_one_plain_line(text, line):
    assert summary(text, 30) == line
