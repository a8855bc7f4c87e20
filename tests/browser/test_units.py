import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def test_a_boxs_unit_follows_what_is_typed(page, visit, student, game):
    visit(page, game.get_absolute_url(), student)
    for fold, name, one, many in [
        ("Rest", "family_plan.0.hours", "hour", "hours"),
        ("Crops", "cotton_plots", "plot", "plots"),
    ]:
        page.get_by_text(fold, exact=True).click()
        for typed, unit in [("1", one), ("2", many), ("0", many)]:
            page.locator(f'[name="{name}"]').fill(typed)
            expect(page.locator(f'.amount:has([name="{name}"]) .unit')).to_have_text(unit)
