import pytest
from django.urls import reverse
from playwright.sync_api import expect

from main.models import Offering
from tests.browser.checks import assert_accessible

pytestmark = pytest.mark.browser


def test_a_named_set_and_the_ticks_follow_each_other(page, visit, teacher, course):
    offering = Offering.objects.get(state__key="village-1/default")
    configuration = offering.state.configuration
    credit = configuration.user_inputs.create(name="Credit")
    credit.variables.set(configuration.variables.filter(name="borrow"))
    visit(page, reverse("edit_offering", args=[course.pk, offering.pk]), teacher)
    page.get_by_text("Give students fewer decisions").click()
    named_set, tax = page.get_by_label("Set of decisions"), page.locator("[name=decisions][value=tax_rate]")

    named_set.select_option(label="Credit")
    expect(page.locator("[name=decisions]:checked")).to_have_value("borrow")
    tax.check()
    expect(named_set).to_have_value("")
    tax.uncheck()
    expect(named_set).to_have_value(str(credit.pk))
    assert_accessible(page)

    page.get_by_role("button", name="Save the terms").click()
    expect(page.get_by_text("have been saved")).to_be_visible()
    offering.refresh_from_db()
    assert offering.user_input == credit
