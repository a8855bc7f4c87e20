import pytest
from django.urls import reverse
from playwright.sync_api import expect

from main.models import Offering
from tests.browser.checks import assert_accessible

pytestmark = pytest.mark.browser


@pytest.fixture
def village_key():
    return "village-2"


def test_an_invention_can_be_chosen_at_once_and_offered_by_stages(page, visit, teacher, course, own_state):
    visit(page, reverse("view_state", args=[course.pk, own_state.pk]), teacher)
    page.get_by_label("Search the settings").fill("equipment")
    invented, owned = page.locator("#setting-custom_equipment"), page.locator("#setting-equipment")
    invented.get_by_role("button", name="Invent equipment").click()
    invented.get_by_label("Name").fill("Cooker")
    invented.get_by_label("Icon").select_option(label="Sun")
    assert invented.locator("use").get_attribute("href").endswith("#sun")
    invented.get_by_role("button", name="Add an effect").click()
    invented.get_by_label("Multiplies").select_option(label="Fuel needed for cooking")
    invented.get_by_label("Factor").fill("0.4")
    owned.get_by_role("button", name="Add one").click()
    owned.locator("select").select_option(label="Cooker")
    invented.get_by_label("Name").fill("Solar <cooker>")
    assert_accessible(page)

    page.get_by_role("button", name="Save and assign").click()
    page.get_by_text("Give students fewer decisions").click()
    page.get_by_role("button", name="Bring them in by stages").click()
    assert_accessible(page)
    page.get_by_role("button", name="Set the assignment").click()
    expect(page.get_by_text("” is set.")).to_be_visible()
    offering = Offering.objects.get(state=own_state)
    assert offering.state.data["variables"]["equipment"] == ["Solar <cooker>"]
    assert (offering.deciders["loans"], "fishing" in offering.deciders) == ("5", False)
