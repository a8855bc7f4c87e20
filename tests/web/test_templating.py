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
