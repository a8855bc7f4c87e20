"""One press sends a turn again once the database is back."""

from unittest.mock import patch

import pytest
from django.db import OperationalError
from playwright.sync_api import expect

from main.models import State
from tests.browser.checks import assert_accessible
from tests.helpers import begin

pytestmark = [pytest.mark.browser, pytest.mark.faults]


def test_one_press_sends_a_turn_again(page, visit, student, course):
    full = patch.object(State, "save", side_effect=OperationalError("database or disk is full"))
    quick, auction = (begin(student, course, key) for key in ("dilemma-1/default", "auction-1/default"))

    visit(page, quick.get_absolute_url(), student)
    with full:
        page.click("#defect")
        expect(page.locator("#last-turn")).to_contain_text("cannot use its database", timeout=20_000)
    expect(page.locator("#main")).to_have_attribute("aria-busy", "false")
    page.click("#defect")
    expect(page.locator("[name=turn]")).to_have_value("1", timeout=20_000)

    visit(page, auction.get_absolute_url())
    page.fill("[name=bid]", "4321")
    with full:
        page.click("#end-turn")
        page.wait_for_selector("#resend")
    assert_accessible(page)
    page.click("#resend button")
    page.wait_for_selector("#continue")
    assert auction.states.get(turn=1).moves[0]["decisions"]["bid"] == 4321
