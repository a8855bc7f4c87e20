import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.helpers import begin, variables_of

pytestmark = pytest.mark.browser


def test_a_student_votes_and_breaks_the_quota_on_a_phone(page, visit, student, course):
    game = begin(student, course, "village-2/governed-lake", variables={"fish_stock": 6_500_000.0})
    page.set_viewport_size({"width": 390, "height": 800})
    visit(page, game.get_absolute_url(), student)
    page.get_by_role("button", name="2,000").click()
    expect(page.locator("#verdict")).to_have_text("Your quota: 2,000 fish")
    page.get_by_role("button", name="Cast your vote").click()

    expect(page.locator("#resolution")).to_contain_text("2,000 fish. As you proposed.")
    page.get_by_label("Break the quota").check()
    expect(page.locator("#verdict")).to_have_text("You may be fined")
    page.get_by_role("button", name="End the season").click()

    expect(page.locator("#catches .is-you")).to_contain_text("over")
    assert variables_of(game)["fish"] > 2000
    assert_accessible(page)
