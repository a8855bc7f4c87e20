"""The equations map of a game and of a state."""

import html
import re

import pytest
from django.urls import reverse

from engine.variables import Variable
from main import models
from main.access import current_state
from main.presentation.shown_values import brief, table, written
from tests.helpers import begin, let_bot_play, text_of, variables_of


@pytest.fixture
def changed(student, course):
    return begin(student, course, coefficients={"fish_per_hour": 123.25}, seed=987654321987)


def of_game(game, *name):
    return reverse("game_equation" if name else "game_equations", args=[game.pk, *name])


def of_state(course, state, *name):
    return reverse("state_equation" if name else "state_equations", args=[course.pk, state.pk, *name])


def links_in(response):
    return {html.unescape(link) for link in re.findall(r'href="([^"#]*/equations/[^"#]*)', response.content.decode())}


def matches_in(response):
    return re.findall(r'data-search="([^"]*)">', response.content.decode())


def test_every_link_leads_to_a_page_and_every_name_has_one(as_student, changed):
    let_bot_play(changed, "steward", turns=14)
    seen, waiting = set(), {of_game(changed)}
    while waiting:
        seen.add(link := waiting.pop())
        page = as_student.get(link)
        assert page.status_code == 200, link
        assert b"987654321987" not in page.content
        waiting |= links_in(page) - seen
    engine = changed.configuration.engine
    assert {of_game(changed, variable.name) for variable in (*engine.variables, *engine.coefficients)} <= seen


def test_a_coefficient_has_its_meaning_value_bounds_and_equations(as_student, changed):
    page = as_student.get(of_game(changed, "fish_per_hour"))
    text = text_of(page)
    assert "A season's catch for each daily hour. Value in this game now 123.25 fish" in text
    assert "Bounds at least 0" in text
    assert "fish 0 = fish per hour 123.25 × hours fishing 6" in text
    assert "Default" not in text
    assert {of_game(changed, "boat_factor"), of_game(changed, "lake-abundance")} <= links_in(page)
    assert f'href="{changed.get_absolute_url()}"' in page.content.decode()


def test_a_variable_shows_the_current_turn_and_what_produces_and_uses_it(as_student, game):
    let_bot_play(game, "steward", turns=3)
    before, _, used = text_of(as_student.get(of_game(game, "village_births"))).partition("Used in")
    assert f"Value in this game now {round(variables_of(game)['village_births'], 2):g} people" in before
    assert "Produced by The village’s people Villagers are born and die." in before
    assert "score per villager" in used


def test_a_part_of_a_list_has_its_own_column_and_equations(as_student, game):
    text = text_of(as_student.get(of_game(game, "people"), {"part": "education"}))
    assert "Name Education seasons Kodjo 12 Fatou 12" in text
    assert "Each season at school adds to education." in text
    assert "Pneumonia" not in text


def test_a_game_keeps_the_declarations_that_it_began_with(client_of, teacher, course, changed):
    models.Variable.objects.filter(name="fish_per_hour").update(description="<b>Reworded</b>")
    client = client_of(teacher)
    assert "Reworded" not in text_of(client.get(of_game(changed, "fish_per_hour")))
    assert "<b>Reworded</b>" in text_of(client.get(of_state(course, changed.starting_state, "fish_per_hour")))


def test_a_state_shows_the_default_only_where_it_differs(client_of, teacher, course, changed):
    client, state = client_of(teacher), changed.starting_state
    assert "123.25 fish Default value 247.5 fish" in text_of(client.get(of_state(course, state, "fish_per_hour")))
    assert "Default value" not in text_of(client.get(of_state(course, state, "people")))
    index = client.get(of_state(course, state))
    assert re.findall(r'class="tag">([^<]*)', index.content.decode()) == ["1 changed", "default 247.5"]
    assert f'href="{reverse("view_state", args=[course.pk, state.pk])}"' in index.content.decode()


def test_a_turn_of_a_game_has_a_map_for_faculty(client_of, teacher, course, game):
    let_bot_play(game, "steward", turns=2)
    page = client_of(teacher).get(of_state(course, current_state(game), "year"))
    assert "turn 2” 2012 Default value 2011" in text_of(page)


def test_a_term_that_the_configuration_lacks_is_plain_words(client_of, teacher, course, game):
    coefficients = game.configuration.coefficients
    coefficients.remove(coefficients.get(name="boat_factor"))
    page = client_of(teacher).get(of_state(course, game.starting_state, "fish"))
    assert "× boat factor with a boat" in text_of(page)
    assert of_state(course, game.starting_state, "boat_factor") not in links_in(page)


def test_the_filter_works_without_script(as_student, game):
    matches = matches_in(as_student.get(of_game(game), {"q": " Dragnet_FACTOR "}))
    assert [match.split()[0] for match in matches] == ["dragnet", "work"]
    for query in ("zebra", "\1", "<script>", "x" * 5000):
        page = as_student.get(of_game(game), {"q": query})
        assert matches_in(page) == []
        assert b'id="nothing-found">' in page.content
        assert b"<script>" not in page.content


def test_an_engine_without_equations_has_pages_that_keep_its_secret(client_of, student, teacher, course):
    auction = begin(student, course, "auction-1/default")
    worth = f"{variables_of(auction)['worth']:,}"
    for user in (student, teacher):
        index, page = (text_of(client_of(user).get(url)) for url in (of_game(auction), of_game(auction, "worth")))
        assert "Highest bid 900,000 coins" in index
        assert "Worth hidden" in index
        assert "It is secret until the end. Value in this game now This is hidden" in page
        assert worth not in index + page
    let_bot_play(auction, "random")
    assert worth in text_of(client_of(student).get(of_game(auction, "worth")))


def test_unknown_names_and_parts_are_not_found(as_student, game):
    for url in (of_game(game, "seed"), of_game(game, "people") + "?part=wings", of_game(game, "cash") + "?part=%01"):
        assert as_student.get(url).status_code == 404


def test_others_are_refused(client_of, student, classmate, other_teacher, site_admin, course, game):
    for name in ((), ("cash",)):
        for user in (classmate, other_teacher, site_admin):
            assert client_of(user).get(of_game(game, *name)).status_code == 404
        for user in (student, other_teacher, site_admin):
            assert client_of(user).get(of_state(course, game.starting_state, *name)).status_code == 404


@pytest.mark.parametrize(
    ("value", "exact", "text"),
    [
        (0.00004, True, "0.00004"),
        (1.33333333, True, "1.33333333"),
        (1.33333333, False, "1.33"),
        (-1234567.891, False, "−1,234,567.89"),
        (-0.0, False, "0"),
        (2011, False, "2011"),
        (10**15, True, "10¹⁵"),
        (-2.5e-300, True, "−2.5 × 10⁻³⁰⁰"),
        ([True, None], False, "yes, –"),
    ],
)
def test_values_are_written_for_reading(value, exact, text):
    assert written(value, Variable("x", "float"), exact) == text


def test_long_and_masked_values_still_show():
    cards = Variable("cards", "list", listof=Variable("card", "dict", attributes=(Variable("rank", "int"),)))
    assert brief([{"rank": 1}] * 30, cards, False) == "30 entries"
    assert table([{"rank": 1}, "?"], cards, False) == "rank: 1; ?"


def test_a_scenarios_inventions_are_in_its_games_equations_and_its_own(as_student, student, teacher, course):
    effects = [{"on": "catch", "factor": 1.25}]
    trap = {"name": "<b>fish trap</b>", "price": 1500.0, "icon": "fish", "effects": effects}
    game = begin(student, course, "village-2/default", coefficients={"custom_equipment": [trap]})
    pages = [as_student.get(of_game(game)), as_student.get(of_game(game, "fish"))]
    as_student.force_login(teacher)
    for page in (*pages, as_student.get(of_state(course, game.starting_state))):
        assert "“&lt;b&gt;fish trap&lt;/b&gt;” is equipment that costs 1,500 CFA." in page.content.decode()
        assert "becomes 1.25 times as much" in text_of(page)
