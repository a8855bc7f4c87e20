import re
from pathlib import Path

from django.template import engines
from django.utils import translation

from mvsim.locations import edition_of


def test_a_template_is_translated_each_time_that_it_is_drawn():
    template = engines["jinja2"].from_string("{{ _('Password') }} / {{ 'Password'|translated }}")
    assert template.render() == "Password / Password"
    with translation.override("fr"):
        assert template.render() == "Mot de passe / Mot de passe"


def test_the_address_of_static_files_changes_with_them(tmp_path):
    (sheet := tmp_path / "site.css").write_text("a {}")
    before = edition_of([tmp_path, sheet])
    assert edition_of([sheet]) == before
    sheet.write_text("b {}")
    assert edition_of([sheet]) != before


def test_no_optional_sentence_runs_into_the_next():
    """Jinja drops the white space between two tags on neighbouring lines, unless the first ends with `+%}`."""
    sentence = r'[.”]"[^\n{]*\}\}\{% endif %\}\n'
    next_one = r"(?: *\{% endif %\}\n)* *\{% if [^\n]*?%\}(?:\{\{ (?:_|ngettext)\(|<a )"
    templates = list((Path(__file__).parents[2] / "templates").rglob("*.html"))
    assert templates
    glued = [(path.name, one) for path in templates for one in re.findall(sentence + next_one, path.read_text("utf-8"))]
    assert glued == []
