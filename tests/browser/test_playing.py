import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.helpers import begin, serving, variables_of

pytestmark = pytest.mark.browser


def field(page, name):
    return page.locator(f'[name="{name}"]')


def end_season(page):
    """Ends the season whatever the forecast says."""
    page.get_by_role("button", name="End the season").click()
    anyway, report = page.get_by_role("button", name="Play it anyway"), page.get_by_role("heading", name="Report:")
    expect(anyway.or_(report)).to_be_visible()
    if anyway.is_visible():
        anyway.click()
    expect(report).to_be_visible()


def test_a_newcomer_plays_the_demo_from_first_season_to_last(page, tmp_path):
    with serving(tmp_path / "data", "--demo") as url:
        page.goto(url)
        page.get_by_role("button", name="Play as the demo student").click()
        page.get_by_role("button", name="Start The first ten years").click()
        expect(page.get_by_text("Share out the hours.")).to_be_visible()
        for season in range(1, 21):
            expect(page.get_by_role("heading", level=1)).to_have_text(f"Season {season} of 20")
            end_season(page)
            if page.get_by_text("The game is over").is_visible():
                break
            page.get_by_role("link", name=f"Go to season {season + 1}").click()
        expect(page.get_by_role("table", name="The score, in points")).to_be_visible()
        page.get_by_role("link", name="See the debrief").click()
        expect(page.get_by_role("heading", name="Turning points")).to_be_visible()


def test_hours_cash_and_fund_follow_the_typing(page, visit, student, course):
    game = begin(student, course, "village-1/fever", variables={"village_fund": 2_000_000.0})
    visit(page, game.get_absolute_url(), student)
    hours, cash, fund = (page.locator(f"#tally-{kind}") for kind in ("hours", "cash", "fund"))

    expect(hours).to_have_text("all 24 used")
    field(page, "hours_wood").press("ArrowUp")
    expect(hours).to_have_text("1 too many")
    field(page, "family_plan.2.school").uncheck()
    expect(hours).to_have_text("3 unused")
    field(page, "try_for_child").check()
    expect(field(page, "family_plan.1.hours")).to_have_value("6")

    field(page, "family_plan.0.doctor").check()
    field(page, "buy.bednet").fill("2")
    expect(cash).to_have_text("1,200 CFA")
    field(page, "business_investment").fill("2,000")
    expect(cash).to_have_text("700 CFA short")
    page.get_by_role("checkbox", name="School meals").check()
    expect(fund).to_have_text("56,000 CFA")
    expect(page.locator("#forecast")).to_contain_text("700 CFA more than the family can pay")


def test_the_forecast_works_on_a_page_that_came_back_with_faults(page, visit, student, game):
    visit(page, game.get_absolute_url(), student)
    field(page, "hours_wood").fill("lots")
    page.get_by_role("button", name="End the season").click()
    expect(page.get_by_role("alert")).to_be_visible()
    field(page, "hours_wood").fill("2")
    expect(page.locator("#forecast")).to_contain_text("Cash at the end")


def hold_forecasts(page):
    """The page's requests for forecasts. Each waits until the test lets it continue."""
    requests = []
    page.route("**/forecast/", lambda route: requests.append(route))
    return requests


def test_one_forecast_is_in_flight_and_the_newest_plan_goes_next(page, visit, student, game):
    page.clock.install()
    requests = hold_forecasts(page)
    with page.expect_request("**/forecast/"):
        visit(page, game.get_absolute_url(), student)
    for hours in "210":
        field(page, "hours_water").fill(hours)
        page.clock.run_for(1000)
    with page.expect_request("**/forecast/"):
        requests[0].continue_()
    expect(page.locator("#forecast")).not_to_contain_text("Cash at the end")
    assert [route.request.post_data_json["hours_water"] for route in requests[1:]] == ["0"]
    requests[1].continue_()
    expect(page.locator("#verdict")).to_have_text("Someone may die")


def test_ending_a_turn_does_not_wait_for_a_forecast(page, visit, student, game):
    hold_forecasts(page)
    with page.expect_request("**/forecast/"):
        visit(page, game.get_absolute_url(), student)
    page.get_by_role("button", name="End the season").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Report: Season 1 of 100")


@pytest.mark.parametrize("sees_forecast", [True, False])
def test_a_deadly_plan_asks_for_confirmation(page, visit, student, game, sees_forecast):
    if not sees_forecast:
        hold_forecasts(page)
    visit(page, game.get_absolute_url(), student)
    field(page, "hours_water").fill("0")
    if sees_forecast:
        expect(page.locator("#verdict")).to_have_text("Someone may die")
    page.get_by_role("button", name="End the season").click()
    expect(page.get_by_role("dialog")).to_contain_text("thirst")
    assert_accessible(page)
    page.get_by_role("button", name="Change the plan").click()
    assert variables_of(game)["seasons_played"] == 0

    end_season(page)
    expect(page.get_by_role("heading", name="The family died")).to_be_visible()


def test_enter_a_double_click_back_and_a_second_tab_play_one_season(page, visit, student, game):
    other_tab = page.context.new_page()
    visit(page, game.get_absolute_url(), student)
    visit(other_tab, game.get_absolute_url())
    field(page, "tax_rate").press("Enter")
    page.get_by_role("button", name="End the season").dblclick()
    expect(page.get_by_role("heading", level=1)).to_have_text("Report: Season 1 of 100")

    page.go_back()
    for tab in (page, other_tab):
        end_season(tab)
        expect(tab.get_by_text("had been played already")).to_be_visible()
    assert variables_of(game)["seasons_played"] == 1


def test_a_second_tap_cannot_land_on_the_next_pages_button(page, visit, student, game):
    visit(page, game.get_absolute_url(), student)
    style = """(button) => {
      const [arrival] = (button.replaceWith(button), button.getAnimations());
      arrival.pause();
      return getComputedStyle(button).pointerEvents;
    }"""
    assert page.locator("#end-turn").evaluate(style) == "none"


def test_the_plan_survives_a_look_at_another_page(page, visit, student, game):
    visit(page, game.get_absolute_url(), student)
    field(page, "borrow").fill("500")
    page.get_by_role("link", name="My games").click()
    page.get_by_role("link", name="Resume").click()
    expect(page.locator("#tally-cash")).to_have_text("1,500 CFA")
    end_season(page)
    page.get_by_role("link", name="Go to season 2").click()
    expect(field(page, "family_plan.0.doctor")).not_to_be_checked()
    assert variables_of(game)["loan_principal"] == 500


def test_without_script_the_forecast_comes_before_the_end(browser, visit, student, game):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        visit(page, game.get_absolute_url(), student)
        expect(page.get_by_role("button", name="End the season")).to_be_hidden()
        page.get_by_role("button", name="See the forecast").click()
        expect(page.locator("#forecast")).to_contain_text("Cash at the end")
        end_season(page)


def test_an_engine_without_templates_is_playable(page, visit, student, course):
    game = begin(student, course, "auction-1/default")
    visit(page, game.get_absolute_url(), student)
    page.get_by_label("Bid").fill("120")
    for words in ("first", "second"):
        page.get_by_role("button", name="Add one").click()
        page.get_by_label("Words").last.fill(words)
    page.get_by_role("button", name="Remove").first.click()
    page.get_by_label("Certainty").fill("2")
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_label("Certainty")).to_have_attribute("aria-invalid", "true")
    assert_accessible(page)
    page.get_by_label("Certainty").fill("1")
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_role("table", name="What changed")).to_be_visible()
    assert_accessible(page)
    assert game.states.get(turn=1).moves[0]["decisions"]["notes"] == [{"words": "second", "certainty": 1.0}]
