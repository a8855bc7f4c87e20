"""An admin meets a refusal, takes the copy that it offers, and makes that the default."""

import pytest
from playwright.sync_api import expect

from main.models import Configuration
from tests.admin.admin_helpers import url_of, variable

pytestmark = pytest.mark.browser


def shorten_the_game(page):
    page.get_by_label("Type information").fill('{"minimum": 1, "maximum": 4}')
    page.get_by_label("Default").fill("4")
    page.get_by_role("button", name="Save", exact=True).click()


def test_from_a_refusal_to_a_new_default(page, visit, site_admin):
    visit(page, url_of(variable("game_length")), site_admin)
    shorten_the_game(page)
    page.get_by_role("link", name="change the copy instead").click()
    page.get_by_label("Name of the copy").fill("Short games")
    page.get_by_role("button", name="Make the copy").click()

    # The pickers' script has taken over the lists, and saving must still send what was chosen.
    expect(page.locator("#id_variables_to")).to_contain_text("cash (short-games-copy)")
    page.get_by_role("button", name="Save and continue editing").click()
    expect(page.get_by_text("was changed successfully")).to_be_visible()
    page.get_by_role("link", name="Make default").click()
    page.get_by_role("button", name="Make default").click()
    expect(page.get_by_role("link", name="Switch back")).to_be_visible()

    visit(page, url_of(variable("game_length", "short-games-copy")))
    shorten_the_game(page)
    expect(page.get_by_text("was changed successfully")).to_be_visible()
    default = Configuration.objects.get(engine_key="village", is_default=True)
    assert default.states.get().data["coefficients"]["game_length"] == 4
