"""Walks through docs/instructors.md with a sample class of bots, and retakes the manual's pictures.

Run it by name, as it is no part of the suite: `pytest tests/browser/take_pictures.py`.
"""

import io
from itertools import cycle, product

import pytest
from django.contrib.auth.models import User
from PIL import Image
from playwright.sync_api import expect

from engine.luck import SeededLuck
from main.matches import seating
from main.models import Assignment, Reflection
from main.playing import start_game
from tests.helpers import ROOT, let_bot_play
from tests.matches.rooms import decide, games

NAMES = list(product(("Ada", "Ben", "Chen", "Dina", "Eli"), ("Example", "Sample", "Specimen", "Test")))
ANSWER = "(A sample answer.) I kept too little cash in hand, so one bad season undid three good ones."
PHONE = {"width": 390, "height": 720}


@pytest.fixture
def village_key():
    return "village-2"


@pytest.fixture
def window(browser, visit, live_server, settings):
    """Opens a page as someone. The site has a public name, as a projector would otherwise warn of its address."""
    settings.MVSIM_SITE_URL = "https://mvsim.example.edu"
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, "mvsim.example.edu"]
    settings.CSRF_TRUSTED_ORIGINS = [live_server.url]

    def window(user, path="/", width=1100, height=780):
        page = browser.new_page(viewport={"width": width, "height": height}, reduced_motion="reduce")
        page.set_default_timeout(15_000)
        visit(page, path, user)
        return page

    return window


def press(page, *names):
    for name in names:
        page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()
        page.wait_for_load_state()


def picture(page):
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def save(image, name):
    few_colours = image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)
    few_colours.save(ROOT / "docs" / "pictures" / f"{name}.png", optimize=True)


def side_by_side(screens):
    gap = 20
    whole = Image.new("RGB", (gap + sum(one.width + gap for one in screens), screens[0].height + 2 * gap), "#6b5c4d")
    for at, screen in enumerate(screens):
        whole.paste(screen, (gap + sum(one.width + gap for one in screens[:at]), gap))
    return whole


def fish(room, seasons):
    """The first table holds back, and each later one has one more greedy family."""
    for _season in range(seasons):
        for game in games(room):
            engine, state = game.configuration.engine, game.match.steps.latest("number").data
            bot = engine.bots["greedy" if game.seat < game.match.number - 1 else "restrained"]
            decide(game, bot(engine.view(state, game.seat), game.seat, SeededLuck(1)))


def set_homework(page):
    press(page, "Choose a lesson")
    save(picture(page), "lessons")
    press(page, "The poverty trap", "Set it up", "Set a deadline")
    page.locator("[name=closes_date]").fill("2099-03-06")
    press(page, "Save the terms", "Overview", "People", "Add a roster")
    rows = (f"{first} {last},{first}.{last}@example.edu" for first, last in NAMES)
    page.get_by_label("Or paste a list").fill("\n".join(["Name,Email", *rows]))
    press(page, "Preview")
    save(picture(page), "roster")
    press(page, "Apply the roster")


def play_live(projector, window, students):
    press(projector, "Lessons", "The commons", "Set it up", "Open the room")
    room = Assignment.objects.get(lesson="commons").room
    for student in students:
        seating.enter(room, student)
    projector.set_viewport_size({"width": 1100, "height": PHONE["height"]})
    projector.reload()
    press(projector, "Begin the game")
    expect(projector.locator("#decided")).to_be_visible()
    fish(room, 7)
    seats = games(room)
    for game in seats[1::5] + seats[2::5] + seats[3:10:5]:
        decide(game)
    projector.reload()
    phones = [window(game.player, game.get_absolute_url(), **PHONE) for game in (seats[0], seats[-1])]
    save(side_by_side([picture(one) for one in (projector, *phones)]), "class")
    fish(room, 5)
    projector.reload()
    press(projector, "Open the debrief")
    projector.set_viewport_size({"width": 1100, "height": 780})
    save(picture(projector), "room-debrief")


def grade(page, homework, students):
    for student, bot in zip(students, cycle(("steward", "novice", "champion"))):
        let_bot_play(game := start_game(student, homework), bot)
        answers = [{"key": one["key"], "question": one["text"], "text": ANSWER} for one in homework.questions[:1]]
        Reflection.objects.create(game=game, text=ANSWER, answers=answers)
    press(page, "Gradebook", homework.title, "Grading")
    save(picture(page), "rule")
    page.get_by_label("This assignment").get_by_text("Results").click()
    press(page, "Debrief")
    page.get_by_label("Hide names").evaluate("box => window.scrollTo(0, box.getBoundingClientRect().top - 50)")
    save(picture(page), "trial")
    press(page, "Gradebook", homework.title, "Reflections", "Start marking")
    for number, mark in zip(range(len(students)), cycle("8967")):
        page.get_by_label("Mark, out of 10").fill(mark)
        if number == 0:
            save(picture(page), "marking")
        press(page, "Save and next unmarked" if number < len(students) - 1 else "Save")
    press(page, "Gradebook", homework.title, "Release the grades")
    save(picture(page), "grades")


def test_the_walk(window, teacher, course):
    User.objects.filter(pk=teacher.pk).update(first_name="Sample", last_name="Instructor")
    page = window(teacher)
    set_homework(page)
    students = list(User.objects.filter(email__endswith="@example.edu").order_by("pk"))
    play_live(window(teacher), window, students)
    grade(page, Assignment.objects.get(lesson="poverty-trap"), students)
    game = start_game(students[0], Assignment.objects.get(state__key="village-2/default"))
    let_bot_play(game, "novice", turns=2)
    student = window(students[0], game.get_absolute_url(), 1280, 720)
    student.wait_for_load_state("networkidle")
    save(picture(student), "game")
