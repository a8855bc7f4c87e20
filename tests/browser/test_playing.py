import re

import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.helpers import begin, let_bot_play, serving, variables_of

pytestmark = pytest.mark.browser


def field(page, name):
    return page.locator(f'[name="{name}"]')


def unfold(page, *summaries):
    for words in summaries:
        page.locator("summary", has_text=words).first.click()


def end_season(page, leads_to="Last season"):
    """Ends the season whatever the forecast says."""
    page.get_by_role("button", name="End the season").click()
    anyway, heading = page.get_by_role("button", name="Play it anyway"), page.get_by_role("heading", name=leads_to)
    expect(anyway.or_(heading)).to_be_visible()
    if anyway.is_visible():
        anyway.click()
    expect(heading).to_be_visible()


def test_a_newcomer_plays_the_demo_from_first_season_to_last(page, tmp_path):
    with serving(tmp_path / "data", "--demo") as url:
        page.goto(url)
        page.get_by_role("button", name="Play as the demo student").click()
        page.get_by_role("button", name="Start Ten years in the village").click()
        expect(page.get_by_text("Share out the hours.")).to_be_visible()
        for season in range(2, 22):
            end_season(page, re.compile(f"^(Season {season} of 20|Report: )"))
            if page.get_by_text("The game is over").is_visible():
                break
            expect(page.get_by_role("link", name="Full report")).to_be_visible()
            if season == 2:
                expect(page).to_have_url(re.compile(r"/games/\d+/$"))
                assert page.reload().request.method == "GET"
        expect(page.locator("table#score")).to_be_visible()
        page.get_by_role("link", name="See the debrief").click()
        expect(page.get_by_role("heading", name="Turning points")).to_be_visible()


@pytest.mark.parametrize("village_key", ["village-1", "village-2"])
def test_a_season_fits_a_laptops_screen_and_two_of_a_phones(page, visit, student, game):
    for season in (1, 2):
        page.set_viewport_size({"width": 1280, "height": 720})
        visit(page, game.get_absolute_url(), student)
        expect(page.locator("#hint-hours_fishing")).to_contain_text("regrow")
        for part in (".scene", "#field-hours_farming", "#field-buy", '[name$="0.doctor"]', "#forecast", "#end-turn"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        if season == 1:
            let_bot_play(game, "idle", 1)

    page.set_viewport_size({"width": 390, "height": 844})
    assert page.evaluate("document.documentElement.scrollHeight") <= 2 * 844
    expect(page.locator("#forecast")).to_be_hidden()
    page.locator("#verdict").click()
    for part in ("#forecast", "#end-turn", "#repeat"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    page.locator("#repeat").click()
    expect(page.get_by_role("status").first).to_contain_text("played.")


@pytest.mark.parametrize("hours_wood", [4, 0], ids=["food in store", "food to buy"])
def test_a_full_market_and_a_sick_family_still_fit_two_screens_of_a_phone(page, visit, student, course, hours_wood):
    start = {"cash": 3000.0, "hours_wood": hours_wood, "village_infected": 400}
    game = begin(student, course, "village-2/default", variables=start, coefficients={"droughts_after": 0})
    let_bot_play(game, "idle", 1)
    page.set_viewport_size({"width": 390, "height": 844})
    visit(page, game.get_absolute_url(), student)
    expect(page.locator("#hint-hours_fishing")).to_contain_text("regrow")
    assert page.locator(".tile:visible").count() >= 7
    assert page.locator(".member .tag").count()
    if not hours_wood:
        buy_all = page.get_by_role("button", name="Buy the whole shortfall")
        assert buy_all.bounding_box()["y"] < page.locator(".play-bar").bounding_box()["y"] - 40
        buy_all.click()
        page.locator("h1").click()
        expect(page.locator("#ration")).to_contain_text("Everyone eats their fill.")
    assert page.evaluate("document.documentElement.scrollHeight") <= 2 * 844


def test_hours_cash_and_fund_follow_the_typing(page, visit, student, course):
    game = begin(student, course, "village-1/fever", variables={"village_fund": 2_000_000.0})
    visit(page, game.get_absolute_url(), student)
    hours, cash, fund = (page.locator(f"#tally-{kind}") for kind in ("hours", "cash", "fund"))

    expect(hours).to_have_text("all 24 used")
    field(page, "hours_wood").press("ArrowUp")
    expect(hours).to_have_text("1 too many")
    field(page, "family_plan.2.school").uncheck()
    expect(hours).to_have_text("3 unused")
    unfold(page, "another child", "Bank and business")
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


def test_cash_left_counts_the_loan_payment(page, visit, student, course):
    loan = {"loan_principal": 2400.0, "loan_balance": 2400.0, "loan_rate": 10.0}
    visit(page, begin(student, course, variables=loan, coefficients={"loan_term": 4}).get_absolute_url(), student)
    expect(page.locator("#tally-cash")).to_have_text("160 CFA")
    field(page, "family_plan.0.doctor").check()
    expect(page.locator("#tally-cash")).to_have_text("140 CFA short")


def test_a_refused_plan_keeps_its_corrections_over_reload_and_back(page, visit, student, game):
    visit(page, game.get_absolute_url(), student)
    field(page, "hours_wood").fill("lots")
    page.get_by_role("button", name="End the season").click()
    expect(page.get_by_role("alert")).to_be_visible()
    field(page, "hours_wood").fill("1")
    expect(page.locator("#forecast")).to_contain_text("Cash at the end")
    page.get_by_role("link", name="Graphs").click()
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(field(page, "hours_wood")).to_have_value("1")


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
    expect(page.get_by_role("heading", level=1)).to_have_text("Season 2 of 100")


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

    end_season(page, "The family died")


@pytest.mark.parametrize(
    "answer",
    [{"status": 503}, {"body": '<div data-verdict="Change the plan" data-tone="critical" data-untried>Failed</div>'}],
    ids=["no answer", "the engine fails"],
)
def test_a_failed_forecast_keeps_the_warning_and_the_question(page, visit, student, game, answer):
    visit(page, game.get_absolute_url(), student)
    field(page, "hours_water").fill("0")
    expect(page.locator("#forecast [data-danger]")).to_be_visible()
    page.route("**/forecast/", lambda route: route.fulfill(**answer))
    field(page, "hours_wood").fill("3")
    expect(page.locator("#forecast-failure:visible, [data-untried]")).to_be_visible()
    expect(page.locator("#forecast [data-danger]")).to_be_visible()

    page.reload()
    expect(page.locator("#forecast-failure:visible, [data-untried]")).to_be_visible()
    page.get_by_role("button", name="End the season").click()
    expect(page.get_by_role("dialog")).to_contain_text("thirst")
    assert variables_of(game)["seasons_played"] == 0


def test_enter_a_double_click_and_a_second_tab_play_one_season(page, visit, student, game):
    other_tab = page.context.new_page()
    visit(page, game.get_absolute_url(), student)
    visit(other_tab, game.get_absolute_url())
    field(page, "hours_wood").press("Enter")
    page.get_by_role("button", name="End the season").dblclick()
    expect(page.get_by_role("heading", level=1)).to_have_text("Season 2 of 100")

    end_season(other_tab, "Season 2 of 100")
    expect(other_tab.get_by_text("had been played already")).to_be_visible()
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
    unfold(page, "Bank and business")
    field(page, "borrow").fill("500")
    page.get_by_role("link", name="My games").click()
    page.get_by_role("link", name="Resume").click()
    expect(page.locator("#tally-cash")).to_have_text("1,500 CFA")
    expect(field(page, "borrow")).to_be_visible()
    end_season(page, "Season 2 of 100")
    expect(field(page, "family_plan.0.doctor")).not_to_be_checked()
    assert variables_of(game)["loan_principal"] == 500


def test_without_script_the_forecast_comes_before_the_end(browser, visit, student, game):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        visit(page, game.get_absolute_url(), student)
        expect(page.get_by_role("button", name="End the season")).to_be_hidden()
        page.get_by_role("button", name="See the forecast").click()
        expect(page.locator("#forecast")).to_contain_text("Cash at the end")
        end_season(page, "Season 2 of 100")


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
