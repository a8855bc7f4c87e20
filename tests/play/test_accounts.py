"""Version 2's report: every account adds up, and holds the graphs' figures."""

from random import Random

from django.urls import reverse

from engine.logic import SeededLuck, Turn
from engine.table import Table
from engine.village.v2.matters import MATTERS
from main.presentation import presenter_for
from tests.engine.test_village_2_rules import ENGINE, invention, village
from tests.helpers import begin, send_plan, text_of
from tests.play.test_reports import figures

PRESENTER = presenter_for(ENGINE)
INVENTIONS = {
    "custom_crops": [invention("<b>Sorghum", 50.0, harvest=0.9, drought_loss=0.3)],
    "custom_fuels": [invention("<b>Biogas", 200.0) | {"cooks": 700_000.0}],
    "custom_equipment": [invention("<b>Cooker", 800.0, fuel_needed=0.5, illness=0.7)],
    "custom_projects": [invention("<b>Hatchery", 90_000.0, lake_growth=1.5)],
}
SERIES = {
    "cash": {
        "Keep of the oxen": "oxen_spending",
        "Forced sales": "forced_sales",
        "Fine": "fine",
        "Village tax": "taxes",
    },
    "fund": {"Upkeep of projects": "upkeep_spending", "Wardens": "warden_spending", "Tax and fines": "village_taxes"},
    "living": {"Income": "income", "Own food, at market prices": "own_food", "Wear in the business": "business_wear"},
    "loan": {"Borrowed": "borrow", "Interest": "loan_interest", "Repaid from capital": "loan_paid_from_capital"},
    "business": {"Wear": "business_wear", "Put in": "business_investment"},
    "lake": {"Caught by the village": "fish_taken", "Grew back": "fish_regrown"},
    "forest": {"Cut by the village": "wood_taken", "Grew back": "wood_regrown"},
}
CLOSING = {
    "cash": "cash",
    "fund": "village_fund",
    "living": "living",
    "loan": "loan_balance",
    "business": "business_capital",
    "lake": "fish_stock",
    "forest": "wood_stock",
}


def random_seasons(seed):
    """Views before and after each season of a short game."""
    random = Random(seed)
    owed = random.choice([0.0, 0.0, 20_000.0])
    start = village(
        **INVENTIONS,
        **{"loan_principal": owed, "loan_balance": owed, "loan_rate": 6.0 if owed else 0.0},
        cash=random.choice([0.0, 3000.0, 40_000.0]),
        village_fund=random.choice([0.0, 900_000.0]),
        business_capital=random.choice([0.0, 2000.0]),
        equipment=random.sample(["oxen", "boat", "<b>Cooker"], 2),
        built=random.sample(["clinic", "road", "<b>Hatchery"], random.randrange(3)),
        commons_rule=random.choice(["quota", "wardens"]),
        families=random.choice([1, 1, 3]),
        fishing_limit=random.choice([0, 500]),
        game_length=5,
    )
    table, cheats = Table.begin(ENGINE, start, seed), random.random() < 0.3
    bot = (lambda *_: {"exceed_limit": True}) if cheats else ENGINE.bots["random"]
    while not table.finished and not ENGINE.is_out(table.state, 0):
        before = ENGINE.view(table.state, 0)
        for seat in ENGINE.to_move(table.state):
            table.move_bot(seat, bot)
        yield before, ENGINE.view(table.state, 0)


def test_every_account_adds_up_in_random_games_and_holds_the_graphs_figures():
    seen = set()
    for seed in range(150):
        for before, after in random_seasons(seed):
            if ENGINE.is_mid_round(after):
                continue  # After a vote the report has its result, and no accounts.
            report, series = PRESENTER.report(None, before, after), ENGINE.series(after)
            graphed = {name: PRESENTER.rounded(name, value) for name, value in series.items()}
            graphed |= PRESENTER.rounded_together(series)
            for name, closing in CLOSING.items():
                account = getattr(report, name)
                lines = dict(account.lines)
                assert account.opening + sum(lines.values()) == account.closing == graphed[closing]
                assert abs(lines.get("Rounding", 0)) <= 3, f"A line that {name} lacks would end up here: {seed}"
                for label in SERIES[name].keys() & lines:
                    assert abs(lines[label]) == abs(graphed[SERIES[name][label]])
                    seen.add((name, label))
            for ledger, account in report.health:
                lines = dict(account.lines)
                assert account.opening + sum(lines.values()) == account.closing
                assert account.closing == graphed.get(f"health/{ledger.name}", 0)
                assert abs(lines.get("Natural healing", 0) - ledger.recovery) <= 1, seed
                assert abs(lines.get("Illness", 0) - ledger.illness) <= 1, seed
            points = [part.now for part in report.wellbeing]
            assert points == [part.points for part in PRESENTER.board(None, after).wellbeing.parts]
            assert points == [graphed[f"wellbeing_{part}"] for part in ENGINE.score_labels]
            assert sum(points) == graphed["wellbeing"]
            assert all(0 <= part.now <= part.most for part in report.wellbeing)
    assert seen == {(name, label) for name, labels in SERIES.items() for label in labels}


def test_each_matter_left_to_the_family_is_told_alike_in_the_forecast_and_the_report():
    everything = [{"matter": matter, "seasons": 0} for matter in sorted(MATTERS)]
    table, told = Table.begin(ENGINE, village(**INVENTIONS, left_to_family=everything), 1), set()
    while not table.finished:
        before = ENGINE.view(table.state, 0)
        foretold = PRESENTER.forecast(before, Turn(ENGINE, before, {}, SeededLuck(0)).check()[1], 0).family_decides
        table.submit(0, {})
        choices = PRESENTER.report(None, before, ENGINE.view(table.state, 0)).family_choices
        assert len(choices) == len(MATTERS)
        assert [one.choice for one in choices if one.choice] == foretold
        told.update(foretold)
    assert {"buy fertilizer and seeds", "school for Damba and Mamadou"} <= told


def test_the_report_tells_of_losses_and_inventions_and_its_printed_figures_add_up(as_student, student, course):
    loan = {"loan_principal": 4000.0, "loan_balance": 4000.0, "loan_rate": 5.0, "loan_arrears": 1200.0}
    variables = loan | {"cash": 100.0, "equipment": ["boat", "<b>Cooker"], "built": ["<b>Hatchery"]}
    variables["fuel_store"] = [{"fuel": "<b>Biogas", "lots": 1.0}]
    coefficients = INVENTIONS | {"left_to_family": [{"matter": "school", "seasons": 0}]}
    game = begin(student, course, "village-2/default", variables=variables, coefficients=coefficients)
    send_plan(as_student, game)
    page = as_student.get(reverse("report", args=[game.pk, 1]))
    for table in ("cash", "fund", "living", "loan", "lake", "forest", "health-0"):
        *lines, total = figures(page, table)
        assert sum(lines) == total
    assert b"<b>" not in page.content
    for expected in (
        "the bank sold: boat and <b>Cooker",
        "the village gave up: <b>Hatchery",
        "1 lot burnt, 0 left",
        "in your place School school for Damba and Mamadou",
    ):
        assert expected in text_of(page)
    assert "The family decided: school for Damba and Mamadou." in text_of(as_student.get(game.get_absolute_url()))
