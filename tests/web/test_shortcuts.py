"""What makes pages quick must not change what they say."""

import pytest
from jinja2 import Environment
from markupsafe import Markup

from main.models import Game
from main.prepared import Prepared
from main.quick_jinja import QuickEnvironment
from mvsim.locations import edition_of


def test_a_prepared_query_finds_what_the_query_does(game, classmate):
    def query(player, number):
        return Game.objects.filter(pk=number, course__group__user=player, player=player)

    rows = Prepared(query)
    for arguments in [(game.player_id, game.pk), (classmate.pk, game.pk), (game.player_id, 0), (1, 10**30)]:
        assert rows(*arguments) == list(query(*arguments))
    (found,) = rows(game.player_id, game.pk)
    assert (found.last_played, found.setbacks, found.is_practice) == (game.last_played, game.setbacks, False)


@pytest.mark.parametrize(
    "source",
    [
        "{{ bold('<a>') }} {{ bold(name) }} {{ bold(text=name) }} {{ bold(bold('&'), end=name) }}",
        "{{ bold('a') ~ name }} {{ [bold('a'), name]|join }} {{ bold(name, **{'end': '<'}) }} {{ bold(*['<']) }}",
        "{% macro box(a, b='<') %}{{ a }}{{ b }}{{ kwargs }}{{ caller() }}{% endmacro %}"
        "{% for n in range(2) %}{% set m = n %}{% call box(bold(m), c=name) %}{{ name }}{% endcall %}{% endfor %}",
        "{% block main %}{% macro f() %}{{ kwargs }}{% endmacro %}{% set x = 1 %}{{ f() }}{% endblock %}",
    ],
)
def test_the_quick_environment_draws_what_jinjas_own_does(source):
    def bold(text, end=""):
        return Markup("<b>{}</b>{}").format(text, end)

    plain, quick = Environment(autoescape=True), QuickEnvironment(autoescape=True)
    plain.globals["bold"] = bold
    quick.add_pure_functions(bold=bold)
    assert quick.from_string(source).render(name="<i>") == plain.from_string(source).render(name="<i>")


def test_the_address_of_static_files_changes_with_them(tmp_path):
    (sheet := tmp_path / "site.css").write_text("a {}")
    before = edition_of([tmp_path, sheet])
    assert edition_of([sheet]) == before
    sheet.write_text("b {}")
    assert edition_of([sheet]) != before
