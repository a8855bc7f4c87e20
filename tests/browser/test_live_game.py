"""An instructor and three students play a room to its end. No page is loaded again while they do."""

import re

import pytest
from django.contrib.auth.models import User
from django.urls import reverse
from playwright.sync_api import expect

from main.live import snapshot
from main.models import Game, MatchStep
from tests.browser.checks import assert_accessible
from tests.helpers import address
from tests.matches import rooms

PATIENCE = 20_000
HOURS = "[name=hours_fishing]"


@pytest.fixture
def new_page(browser):
    contexts, errors = [], []

    def new_page(**options):
        contexts.append(browser.new_context(reduced_motion="reduce", **options))
        page = contexts[-1].new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
        return page

    snapshot.forget()
    yield new_page
    for context in contexts:
        context.close()
    assert errors == []


def sees(page, selector, words):
    expect(page.locator(selector)).to_contain_text(words, use_inner_text=True, timeout=PATIENCE)


def tab_to(page, selector):
    for _ in range(80):
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"The keyboard does not reach {selector}.")


def send_by_keyboard(page, hours):
    tab_to(page, HOURS)
    page.keyboard.press("ControlOrMeta+A")
    page.keyboard.type(hours)
    tab_to(page, "#end-turn")
    page.keyboard.press("Enter")


def hours_played(user, step):
    seat = Game.objects.get(player=user).seat
    [move] = [move for move in MatchStep.objects.get(number=step).moves if move["seat"] == seat]
    return move["decisions"]["hours_fishing"] if move["by"] == "student" else move["by"]


def test_a_class_plays_a_room_to_the_end(new_page, visit):
    room = rooms.lobby(3, "village-2/shared-lake", {"game_length": 3}, table_size=3, seconds=600, has_chat=True)
    people = list(User.objects.filter(attendances__room=room).order_by("pk"))
    host, desk, keys = new_page(), new_page(), new_page()
    phone = new_page(viewport={"width": 390, "height": 760}, has_touch=True, is_mobile=True)
    students, loads = (desk, phone, keys), []
    for page, person in zip(students, people, strict=True):
        visit(page, reverse("room_lobby", args=[room.pk]), person)
    visit(host, address("room", room), room.host)
    host.get_by_role("button", name="Begin the game").click()
    for page in students:
        sees(page, "#live-bar", "Still to decide: 3")
        page.wait_for_load_state()
        page.on("domcontentloaded", loads.append)

    # Season 1: a plan is changed, and the last one closes the season while someone is typing in the chat.
    for hours in ("3", "5"):
        desk.fill(HOURS, hours)
        sees(desk, "#live-bar", "Your changes are not sent." if hours == "5" else "once everyone has decided")
        desk.click("#end-turn")
        sees(desk, "#live-bar", "Your plan is in.")
    desk.click("#chat summary")
    desk.fill("#chat-text", "Keep to <b>five</b>")
    desk.keyboard.press("Enter")
    sees(phone, "#chat summary", "Keep to <b>five</b>")
    desk.keyboard.type("Half a tho")
    send_by_keyboard(keys, "6")
    sees(phone, "#live-bar", "Still to decide: 1")
    phone.fill(HOURS, "9")
    phone.tap("#end-turn")
    for page in students:
        sees(page, "#announcer", re.compile("Season 2 of 3.*Last season"))
    assert [hours_played(person, 1) for person in people] == [5, 9, 6]
    expect(desk.locator("#chat-text")).to_be_focused()
    expect(desk.locator("#chat-text")).to_have_value("Half a tho")
    expect(keys.locator("#end-turn")).to_be_focused()
    expect(phone.locator("#news")).to_be_in_viewport()

    # Season 2: the phone loses its connection with a plan half typed, and the instructor moves on.
    phone.fill(HOURS, "2")
    phone.context.set_offline(True)
    phone.tap("#end-turn")
    sees(phone, "#live-bar", "That may not have arrived.")
    host.get_by_role("button", name="Pause").click()
    sees(keys, "#live-bar", "Paused")
    host.get_by_role("button", name="Resume").click()
    sees(keys, "#announcer", "The game goes on.")
    host.get_by_role("button", name="Advance").click()
    sees(desk, "#stood-in", "A stand-in played for you")
    phone.context.set_offline(False)
    sees(phone, "#late", "a stand-in played for you. What you typed is still in the form.")
    expect(phone.locator(HOURS)).to_have_value("2")
    assert_accessible(desk)

    # Season 3 is the last.
    send_by_keyboard(keys, "4")
    desk.click("#end-turn")
    sees(phone, "#live-bar", "Still to decide: 1")
    assert loads == []
    phone.tap("#end-turn")
    for page in students:
        sees(page, "main", "The game is over")
    assert [hours_played(people[1], step) for step in (2, 3)] == ["stand-in", 2]

    desk.get_by_role("link", name="See the debrief").click()
    host.get_by_role("button", name="Play again, same tables").click(timeout=PATIENCE)
    sees(phone, "main", "You are in")
    sees(desk, "#sequel", "Your instructor has opened the next game.")
