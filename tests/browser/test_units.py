import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def test_a_boxs_unit_follows_what_is_typed(page, visit, student, game):
    visit(page, game.get_absolute_url(), student)
    for name, one, many in [("hours_fishing", "hour", "hours"), ("cotton_plots", "plot", "plots")]:
        for typed, unit in [("1", one), ("2", many), ("0", many)]:
            page.locator(f"#field-{name}").fill(typed)
            expect(page.locator(f".amount:has(#field-{name}) .unit")).to_have_text(unit)
