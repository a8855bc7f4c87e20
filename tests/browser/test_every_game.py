"""What must hold in a browser for every shipped game: each page has its styles, and each shown key does its job."""

import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from main.debrief.what_if import branch
from main.models import Job
from main.playtests import starting
from tests.helpers import ROOT, address, begin, let_bot_play, run_jobs
from tests.presentation.test_risk_pages import BRAZIL, send, skirmish
from tests.tournaments.tournament_helpers import published_tournament

pytestmark = pytest.mark.browser

SHORT_GAMES = {
    "village-1/default": {"game_length": 3},
    "dilemma-1/default": {"turns": 2},
    "mod10-1/winnable": {"turn_limit": 10},
    "risk-1/duel": {"turn_limit": 4},
}
CLASSES_OF_SHEET = {
    path.relative_to(ROOT / "static").as_posix(): set(re.findall(r"\.([a-z][\w-]*)(?=[^{}]*\{)", path.read_text()))
    for path in (ROOT / "static").rglob("*.css")
}
BLACK_SHAPES = """[...document.querySelectorAll("svg :is(path, circle, rect)")].filter(
    (shape) => !shape.closest("defs") && shape.getBoundingClientRect().height
        && getComputedStyle(shape).fill === "rgb(0, 0, 0)").length"""


def assert_styled(page):
    """Nothing is drawn in SVG's default black, spills off a phone, or has a class whose stylesheet was left out."""
    linked = page.evaluate("[...document.styleSheets].map((sheet) => sheet.href)")
    used = set(page.evaluate("[...document.querySelectorAll('[class]')].flatMap((part) => [...part.classList])"))
    loaded = [classes for sheet, classes in CLASSES_OF_SHEET.items() if any(href.endswith(sheet) for href in linked)]
    of_games = [classes for sheet, classes in CLASSES_OF_SHEET.items() if not sheet.startswith("site/")]
    assert used.intersection(set().union(*of_games)).difference(*loaded) == set(), page.url
    assert page.evaluate(BLACK_SHAPES) == 0, page.url
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], page.url


@pytest.mark.jobs
@pytest.mark.parametrize("key", SHORT_GAMES)
def test_every_page_of_a_game_has_its_styles(page, visit, as_teacher, student, teacher, course, monkeypatch, key):
    over, going = (begin(student, course, key, coefficients=SHORT_GAMES[key]) for _ in range(2))
    bot = over.configuration.engine.ladder[0]
    let_bot_play(over, bot)
    let_bot_play(going, bot, 1)
    what_if = branch(over, 1)
    let_bot_play(what_if, bot, 1)

    monkeypatch.setattr(starting, "GAMES", 1)
    as_teacher.post(address("start_playtest", over.starting_state))
    run_jobs()
    playtest = Job.objects.get()
    engine_key = over.configuration.engine_key
    cup = published_tournament(teacher, course, engine_key, over.starting_state.data).job

    tabs = ("game", "history", "graphs", "debrief", "game_equations")
    paths = {
        student: [
            reverse("my_games", args=[course.pk]),
            *(reverse(route, args=[over.pk]) for route in tabs),
            *(reverse(route, args=[going.pk]) for route in ("game", "debrief")),
            reverse("report", args=[over.pk, 1]),
            reverse("compare", args=[what_if.pk]),
            address("tournament_results", cup),
            address("tournament_player", cup, 1),
            address("tournament_match", cup, 1, 2),
        ],
        teacher: [
            going.get_absolute_url(),
            reverse("debrief", args=[over.pk]),
            address("playtest", playtest),
            *(f"{address('playtest_game', playtest)}?bot=weak&turn={turn}" for turn in (0, 1)),
        ],
    }
    page.set_viewport_size({"width": 360, "height": 740})
    page.route(re.compile(r"/(courses|games)/.*\.svg"), lambda route: route.abort())  # Charts are slow to draw.
    for user, own_paths in paths.items():
        for path in own_paths:
            assert visit(page, path, user).status == 200, path
            assert_styled(page)


def assert_keys_press_their_buttons(page):
    """From each control of the form in turn, and with nothing sent."""
    page.evaluate("""() => addEventListener("submit", (event) => {
        event.preventDefault();
        event.stopPropagation();
        window.pressed = event.submitter.id;
    }, true)""")
    filled_in = "() => String(new URLSearchParams(new FormData(document.getElementById('quick-turn'))))"
    before = page.evaluate(filled_in)
    buttons = page.locator("#quick-turn button:has(kbd)").all()
    assert buttons
    for control in page.locator(".quick-form :is(select, input, button)").all():
        for button in buttons:
            control.focus()
            page.evaluate("window.pressed = null")
            page.keyboard.press(button.locator("kbd").inner_text()[-1].lower())
            assert (page.evaluate("window.pressed"), page.evaluate(filled_in)) == (button.get_attribute("id"), before)


def test_a_shown_key_presses_its_button_wherever_the_focus_is(page, visit, as_student, student, course):
    def check(game):
        visit(page, game.get_absolute_url(), student)
        assert_keys_press_their_buttons(page)

    for key in ("dilemma-1/default", "risk-1/classic", "mod10-1/winnable"):
        check(game := begin(student, course, key))
    send(as_student, game, skip="true")
    check(game)

    check(game := skirmish(student, course, brazil=5, cards=[[3, 0, 0], [0, 0, 0]]))
    for move in ({"move": "keep_cards"}, {"move": "place", "route": BRAZIL}, {"move": "end_attacks"}):
        send(as_student, game, **move)
        check(game)


def test_a_what_if_that_is_refused_at_its_limit_offers_the_comparison(page, visit, as_student, student, course):
    game = begin(student, course, "risk-1/duel", coefficients={"turn_limit": 2})
    let_bot_play(game, "random")
    what_if = branch(game, game.turn)
    # As if the student's last move had ended the real game.
    game.states.filter(turn=game.turn).update(steps=what_if.states.get(turn=what_if.turn).steps + 1)
    visit(page, what_if.get_absolute_url(), student)
    page.locator("#end_turn").click()
    expect(page.locator("#halted")).to_contain_text("That move was not played. A what-if cannot go further")
    expect(page.locator("#halted")).to_be_focused()
    expect(page.locator("#end_turn")).to_have_count(0)
    page.get_by_role("link", name="Compare both paths").click()
    expect(page.get_by_role("heading", name="Both paths")).to_be_visible()
