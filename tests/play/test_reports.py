import re

from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from engine.village.results import read_results
from main.presentation.village.report import cash_account
from main.web.rounding import round_to_total
from tests.engine.test_village_reference import DEFAULT, SEASONS, play
from tests.helpers import begin, let_bot_play, send_plan, text_of, variables_of


def figures(page, table_id):
    table = re.search(rf'<table[^>]*id="{table_id}".*?</table>', page.content.decode(), re.DOTALL)[0]
    return [int(cell.replace(",", "").replace("−", "-")) for cell in re.findall(r"<td>([^<]*)</td>", table)]


@given(st.floats(0, 1e9), st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=15))
def test_rounded_lines_add_up_and_stay_within_one(opening, amounts):
    total = round(opening + sum(amounts)) - round(opening)
    rounded = round_to_total(amounts, total)
    assert sum(rounded) == total
    assert all(abs(line - amount) <= 1 for line, amount in zip(rounded, amounts, strict=True))


def test_the_cash_account_misses_no_line_in_any_reference_season():
    for season in SEASONS:
        was, _ = read_results({"variables": season["before"], "coefficients": DEFAULT["coefficients"]})
        now, _ = read_results(play(season).state)
        lines = dict(cash_account(was, now).lines)
        assert abs(lines.get("Rounding", 0)) <= 3, "A missing line would end up here."
        assert lines.get("Village tax", 0) == -round(now.taxes)
        assert lines.get("Spare food sold", 0) == round(now.food_income)
        assert lines.get("Borrowed", 0) == now.borrow


def test_every_past_report_opens_and_its_printed_figures_add_up(as_student, student, course):
    game = begin(student, course, "village-1/one-class")
    let_bot_play(game, "steward")
    history, cash = as_student.get(reverse("history", args=[game.pk])).content.decode(), 1000
    for turn in range(1, 21):
        url = reverse("report", args=[game.pk, turn])
        page = as_student.get(url)
        assert url in history
        assert figures(page, "cash")[0] == cash
        cash = figures(page, "cash")[-1]
        for table in ("cash", "fund", "season-score", "health-0", "health-1"):
            *lines, total = figures(page, table)
            assert sum(lines) == total
    *parts, score = figures(page, "score")
    assert sum(parts) == score == variables_of(game)["score"]
    assert "The family survived" in text_of(page)
    assert [as_student.get(reverse("report", args=[game.pk, turn])).status_code for turn in (0, 21)] == [404, 404]


def test_the_last_report_says_why_each_person_died(as_student, game):
    text = text_of(send_plan(as_student, game, {"hours_water": "0"}, follow=True))
    for expected in ("The family died", "Kodjo died from thirst", "Fatou died of thirst", "0 litres of the 850 needed"):
        assert expected in text


def test_names_stay_text_on_every_page(as_student, student, course, game):
    people = variables_of(game)["people"]
    people[0]["name"], people[1]["name"] = '<x>"{0}%s', "<x>%(a)s"
    game = begin(student, course, variables={"people": people, "food_store": 0.0})
    as_student.post(reverse("rename_game", args=[game.pk]), {"name": "<x>"})
    pages = [
        as_student.get(game.get_absolute_url()),
        send_plan(as_student, game, {"family_plan.0.hours": "13", "try_for_child": "on"}),
        send_plan(as_student, game, route="forecast"),
        send_plan(as_student, game, follow=True),
        *(as_student.get(reverse(route, args=[game.pk])) for route in ("history", "rename_game", "delete_game")),
        as_student.get(reverse("my_games", args=[course.pk])),
    ]
    for page in pages:
        assert b"<x>" not in page.content
        assert b"&lt;x&gt;" in page.content
        assert b"&amp;lt;" not in page.content
