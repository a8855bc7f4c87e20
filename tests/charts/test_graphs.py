"""A game's graphs: the page, the images and the numbers."""

from urllib.parse import urlencode

import pytest
from django.db import connection
from django.http import QueryDict
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from engine.charts.lines import Line, LineChart, MarkRow, Panel, draw_lines
from engine.registry import get_engine
from main.charts.graph import MOST_MEMBERS, read_graph
from main.charts.graph_layout import lay_out
from main.models import Game, State
from tests.helpers import begin, controls_of, csv_of, let_bot_play, text_of

pytestmark = pytest.mark.debrief


def page(game, query=""):
    return f"{reverse('graphs', args=[game.pk])}?{query}"


def image(game, query="", image_type="svg"):
    return f"{reverse('graph_image', args=[game.pk, image_type])}?{query}"


def numbers(game, query=""):
    return f"{reverse('graph_csv', args=[game.pk])}?{query}"


def rows_of(client, game, query):
    return csv_of(client.get(numbers(game, query)))


def chart_of(games, query=""):
    return lay_out(read_graph(games, QueryDict(query)))


@pytest.fixture
def played(game):
    let_bot_play(game, "steward", turns=4)
    return game


def test_every_preset_of_the_village_names_real_series_and_every_series_is_declared(played):
    engine = get_engine("village")
    graph = read_graph([played], QueryDict())
    assert graph.preset.key == "family"
    assert {"family", "money", "environment", "village", "score"} <= {preset.key for preset in graph.presets}
    names = {*graph.catalogue, *(series.wildcard for series in graph.catalogue.values() if series.member)}
    assert {name for preset in graph.presets for name in preset.series} <= names
    declared = {variable.name for variable in (*engine.variables, *engine.derived)}
    assert {series.stem for series in graph.catalogue.values()} <= declared


def test_the_file_and_the_table_hold_the_reports_numbers(as_student, played):
    rows = rows_of(as_student, played, "y=cash&y=score&y=income")
    states = played.states.order_by("turn")
    assert [int(row["Cash (CFA)"]) for row in rows] == [int(state.data["variables"]["cash"]) for state in states]
    assert float(rows[-1]["Score (points)"]) == played.score
    assert rows[0]["Income (CFA)"] == "", "There is no income before the first season."
    assert "Season Cash (CFA) What happened 0 1,000" in text_of(as_student.get(page(played, "y=cash")))


def test_the_dead_fall_to_0_and_their_deaths_are_marked(as_student, game):
    let_bot_play(game, "idle")
    assert game.ending == "died"
    last = rows_of(as_student, game, "y=health/*")[-1]
    assert last["Health: Fatou (health points)"] == last["Health: Kodjo (health points)"] == "0"
    assert "died" in last["What happened"]
    chart = chart_of([game], "y=health/Fatou")
    assert chart.panels[0].lines[0].ys[-1] == 0
    assert game.rounds in next(row for row in chart.marks if row.label == "Death").xs


def test_units_get_their_own_panels_and_any_series_can_be_the_axis(played):
    chart = chart_of([played], "y=cash&y=maize&y=income&y=drought&x=rainfall")
    assert [(panel.title, len(panel.lines)) for panel in chart.panels] == [
        ("In CFA", 2),
        ("Maize (tonnes)", 1),
        ("Drought", 1),
    ]
    assert chart.x_label == "Rainfall (mm)"
    assert chart.panels[1].lines[0].xs == [None, 1562, 745, 256, 1179]


def test_the_turn_that_completes_a_round_stands_for_it(played):
    played.states.filter(turn__in=[1, 2, 3]).update(rounds=1)
    played.states.filter(turn=4).update(rounds=2)
    [line] = chart_of([played], "y=score").panels[0].lines
    assert (line.xs, line.ys) == ([0, 1, 2], [played.states.get(turn=turn).score for turn in (0, 1, 4)])


@pytest.mark.parametrize("query", ["preset=family", "y=cash&y=health/*", "y=cash&y=income"])
def test_in_an_overlay_a_colour_stands_for_one_thing(played, student, course, query):
    other = begin(student, course, seed=2)
    let_bot_play(other, "idle")
    chart = chart_of([played, other], query)
    games = {label[0]: look for label, look in chart.legend}
    assert games["A"].dash != games["B"].dash
    meanings = {(look.colour, letter) for letter, look in games.items()}
    meanings |= {(row.colour, row.label[0]) for row in chart.marks}
    for panel in chart.panels:
        assert all(line.look.dash == games[line.label[0]].dash for line in panel.lines)
        for line in panel.lines:
            letter, name = line.label.split(": ")
            meanings.add((line.look.colour, name if name in ("Kodjo", "Fatou") else letter))
    coloured = [colour for colour, _meaning in meanings if colour is not None]
    assert len(coloured) == len(set(coloured)) == 2


def test_a_what_if_is_told_apart_and_its_branch_point_is_shown(as_student, played, student, course):
    branch = begin(student, course)
    let_bot_play(branch, "steward", turns=3)
    Game.objects.filter(pk=branch.pk).update(original=played, branch_turn=2, name=played.name)
    branch.refresh_from_db()
    chart = chart_of([played, branch], "y=cash")
    assert chart.dividers == [2]
    assert len({line.look.dash for line in chart.panels[0].lines}) == 2
    drawn = as_student.get(image(played, f"y=cash&with={branch.pk}")).text
    assert f"B: {played.name} (branches after season 2)" in drawn
    assert "B: What-if" in drawn


def test_only_the_player_and_their_faculty_see_a_graph_or_overlay_a_game(
    client_of, played, classmate, teacher, other_teacher, course
):
    theirs = begin(classmate, course)
    for url in (page, image, numbers):
        assert client_of(other_teacher).get(url(played)).status_code == 404
        assert client_of(classmate).get(url(played)).status_code == 404
        assert client_of(classmate).get(url(theirs, f"with={played.pk}")).status_code == 404
    assert "Mensah" not in client_of(classmate).get(page(theirs)).text
    assert "Ada Mensah" in client_of(teacher).get(page(theirs)).text
    games = {row["Game"] for row in rows_of(client_of(teacher), theirs, f"with={played.pk}")}
    assert games == {f"A: classmate, {theirs.name}", f"B: Ada Mensah, {played.name}"}


def test_an_engine_without_presets_gets_one_and_keeps_its_secrets(as_student, student, course, played):
    auction = begin(student, course, "auction-1/default")
    let_bot_play(auction, "random", turns=2)
    response = as_student.get(page(auction))
    offered = {control["value"]: "checked" in control for control in controls_of(response) if "value" in control}
    assert offered["score"]
    assert "worth" not in offered
    assert as_student.get(numbers(auction, "y=worth")).status_code == 400
    assert "another kind of game" in text_of(as_student.get(page(auction, f"with={played.pk}")))
    let_bot_play(auction, "random")
    assert [bool(row["Worth (coins)"]) for row in rows_of(as_student, auction, "y=worth")] == [False] * 3 + [True]
    assert as_student.get(image(auction)).status_code == 200


def test_a_bad_query_is_explained_and_keeps_the_good_choices(as_student, game):
    for query, message in {
        "y=cash&y=gold": "no series called “gold”",
        "y=people": "no series called “people”",
        "y=/*": "no series called “/*”",
        "x=health/*": "no series called “health/*” to plot against",
        "preset=%01": "There are: family, money",
        "with=%C2%B2": "“²” is not the number of a game",
        "with=" + "9" * 5000: "is not the number of a game",
        "with=a&with=b&with=c&with=d": "can compare 4 games, and 5 are chosen",
        urlencode({"y": range(13)}, doseq=True): "can show 12 series, and 13 are chosen",
    }.items():
        for url in (page, image, numbers):
            response = as_student.get(url(game, query))
            assert (response.status_code, message in text_of(response)) == (400, True), query
    ticked = [c["value"] for c in controls_of(as_student.get(page(game, "y=cash&y=gold"))) if "checked" in c]
    assert ticked == ["cash"]
    assert as_student.get(image(game, image_type="gif")).status_code == 404


def test_a_crowd_is_cut_short_with_a_note(as_student, game):
    State.objects.filter(game=game).update(series={f"health/P{number}": 50 for number in range(30)})
    assert f"shows the first {MOST_MEMBERS} of 30" in text_of(as_student.get(page(game, "y=health/*")))


@pytest.mark.filterwarnings("error::UserWarning")
def test_awkward_names_stay_text_and_fit_a_phone(as_student, played, student, course):
    other = begin(student, course)
    Game.objects.filter(pk=played.pk).update(name="=1+1 $a^$ <b>")
    Game.objects.filter(pk=other.pk).update(name="_" + "long name " * 7)
    assert rows_of(as_student, played, "y=cash")[0]["Game"] == "'=1+1 $a^$ <b>"
    assert "=1+1 $a^$ &lt;b&gt;" in as_student.get(image(played, f"with={other.pk}&narrow=1")).text
    saved = as_student.get(image(other, "y=cash&x=health/Fatou&download", "png"))
    assert saved.content.startswith(b"\x89PNG")
    assert saved["Content-Disposition"].startswith("attachment")


def test_an_image_is_reused_until_the_game_moves_on(as_student, game):
    first = as_student.get(image(game, "y=cash"))
    again = {"If-None-Match": first["ETag"]}
    assert as_student.get(image(game, "y=cash"), headers=again).status_code == 304
    let_bot_play(game, "steward", turns=1)
    assert as_student.get(image(game, "y=cash"), headers=again).status_code == 200


def test_a_lone_point_is_dotted_and_crowded_marks_draw_no_guides():
    line = Line("Ama", range(100), [None, 3, None, *range(97)])
    marks = [MarkRow("Drought", range(40), 0, 0), MarkRow("Birth", [1], 1, 1)]
    strip, panel = draw_lines(LineChart("Season", [Panel("Health", [line])], marks=marks)).axes
    drawn, *guides = panel.lines
    assert (drawn.get_markevery(), len(guides)) == ([1], 1)
    assert [row.get_marker() for row in strip.lines] == ["|", "X"]


def test_the_page_takes_a_fixed_number_of_queries_and_reads_no_blobs(
    as_student, as_teacher, game, student, classmate, course
):
    def queries(client):
        client.get(page(game))
        with CaptureQueriesContext(connection) as captured:
            assert client.get(page(game)).status_code == 200
        assert not any('"main_state"."data"' in query["sql"] for query in captured)
        return len(captured)

    before = queries(as_student), queries(as_teacher)
    let_bot_play(game, "steward", turns=10)
    for player in (student, classmate, classmate):
        begin(player, course)
    assert (queries(as_student), queries(as_teacher)) == before
    assert max(before) <= 7
