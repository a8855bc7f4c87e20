import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.events import CompiledEvent, report
from engine.events_file import import_events, write_events
from engine.files import UnreadableFile
from engine.registry import get_engine
from engine.table import Table
from engine.village.columbia import names
from tests.helpers import ROOT

VILLAGE = get_engine("village")
SAMPLE = (ROOT / "tests/data/columbia/events.csv").read_text()


def one_row(after="cash > 0", before="", message="Hello", colour="Green", recurring=""):
    file = io.StringIO()
    csv.writer(file).writerows(
        [
            ["Events", "Message", "Impact Color", "Recurring/Onetime", "Before Condition", "After Condition", "Scope"],
            ["Test", message, colour, recurring, before, after, "family"],
        ]
    )
    return import_events(file.getvalue(), VILLAGE)


def translated(**cells):
    events, problems, _notes = one_row(**cells)
    assert problems == []
    return events[0][0]


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("fund >= 10", "after.village_fund >= 10"),
        ("sanitation == True", "'latrines' in after.built"),
        ("stove != TRUE", "'propane_stove' not in after.equipment"),
        ("high_yield_seeds == True", "'seeds' in after.buy.item"),
        ("season == False", "after.season != 2"),
        (
            "cash < before.cash, fund > state.expenditure",
            "after.cash < before.cash and after.village_fund > after.transport_spending",
        ),
        ("crops has “Cotton”", "after.cotton_plots > 0"),
        ("subsidy_offers hasnot 'meals'", "'school_meals' not in after.subsidy_offers"),
        ("names has 'a, has {{b}}'", "'a, has {{b}}' in after.people.name"),
        ("cash > {{max(coeffs.food_cost, 2) + 1}}", "after.cash > max(coefficients.food_price, 2) + 1"),
        (
            "amount_fish < {{coeffs.avg_fishing_yield*2*coeffs.fishing_effort_coeff}}",
            "after.fish < 2 * coefficients.fish_per_hour",
        ),
        (
            "cash < {{coeffs.cotton_price*coeffs.cotton_export_units}}",
            "after.cash < coefficients.cotton_price * 100000",
        ),
        ("{{coeffs.wood_fuel_coeff}} > 1", "coefficients.wood_cooks / 50000 > 1"),
    ],
)
def test_a_condition_is_rewritten_in_our_names(theirs, ours):
    assert translated(after=theirs).condition == ours


def test_a_before_condition_reads_the_state_before():
    event = translated(before="cash < state.fund", after="boat == True")
    assert event.condition == "before.cash < before.village_fund and 'boat' in after.equipment"


def test_every_name_in_the_tables_can_be_shown():
    known = [*names.VARIABLES, *names.RESULTS, *names.EQUIPMENT, *names.PROJECTS, *names.SUPPLIES]
    known += ["family_needs", "maize_cals", "fish_cals", "tons_to_market", "fatou_pregnant", "ages", "health"]
    known += [f"coeffs.{name}" for name in [*names.COEFFICIENTS, "wood_price"]]
    assert [name for name in known if one_row(message=f"{{{{{name}}}}}").problems] == []


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("<b>Look</b><div>Rain &amp; wind.</div>Go<br>in", "Look. Rain & wind. Go. in"),
        ("<script>alert(1)</script><!-- a -->1 < 2 {so}", "1 < 2 (so)"),
        ("{{ format_float(after.fund - before.fund) }}", "{after.village_fund - before.village_fund}"),
        ("{{int(after.amount_fish)}} of {{int(fishing_limit)}}", "{floor(after.fish)} of {after.fishing_limit}"),
        ("In {{after.year}}", "In {plain(after.year)}"),
        ("{{'few' if amount_fish<fund else 'many'}}<p>", "{'few' if after.fish < after.village_fund else 'many'}"),
    ],
)
def test_a_message_becomes_plain_text(theirs, ours):
    assert translated(message=theirs).message == ours


def test_colours_become_severities():
    severities = [translated(colour=colour).severity for colour in ("RED", "Orange", "green", "Yellow", "", "Teal")]
    assert severities == ["critical", "warning", "good", "info", "info", "info"]


def test_what_changes_in_meaning_is_noted():
    _layout, colour, once = one_row(colour="Teal", recurring="Onetime").notes
    assert (colour[:24], "one-time" in once) == ("Row 2: The colour “Teal”", True)


@pytest.mark.parametrize(
    ("cells", "column", "reason"),
    [
        ({"after": ""}, "After Condition", "no condition"),
        ({"message": "XXX left"}, "Message", "placeholder XXX"),
        ({"message": "{% if a %}"}, "Message", "Template tags"),
        ({"message": "{{cash"}, "Message", "needs its own }}"),
        ({"message": "{{shout(cash)}}"}, "Message", "function “shout”"),
        ({"message": "a" * 2001}, "Message", "longer than 2000"),
        ({"before": "goats > 1"}, "Before Condition", "variable “goats” has no counterpart"),
        ({"after": "cash > {{coeffs.luck}}"}, "After Condition", "coefficient “luck” has no counterpart"),
        ({"after": "cash > {{coeffs.cotton_price}}"}, "After Condition", "multiplied by cotton_export_units"),
        ({"after": "crops has 'Rice'"}, "After Condition", "'Maize' and 'Cotton'"),
        ({"after": "cash >"}, "After Condition", "cannot be read"),
        ({"after": "cash.real > 1"}, "After Condition", "must stand alone"),
        ({"after": "{{__import__('os').getpid()}}"}, "After Condition", "operation that events here lack"),
        ({"after": "cash > 9 ** 9"}, "After Condition", "operation that events here lack"),
        ({"after": "1+" * 900 + "1"}, "After Condition", "nested"),
        ({"after": "cash == 'none'"}, "condition", "different kinds"),
    ],
    ids=range(16),
)
def test_a_row_that_cannot_be_translated_says_why(cells, column, reason):
    events, [problem], _notes = one_row(**cells)
    assert (events, problem.partition(":")[0]) == ([], f"Row 2, {column}")
    assert reason in problem


def test_a_file_keeps_its_good_rows_which_then_export_as_ours():
    events, problems, _notes = import_events(SAMPLE + "Wide,a,Red,,,,cash > 0,family,,,b\n", VILLAGE)
    assert [problem[:6] for problem in problems] == ["Row 8,", "Row 9,", "Row 10"]
    assert (len(events), import_events(write_events(events), VILLAGE).events) == (6, events)


def test_a_missing_column_is_named_in_the_files_own_layout():
    with pytest.raises(UnreadableFile, match="Missing: “events”"):
        import_events(SAMPLE.replace("Events,", "Title,"), VILLAGE)


def test_translated_events_fire_when_they_should():
    rows = import_events(SAMPLE, VILLAGE).events
    events = [CompiledEvent(event, VILLAGE.state_shape, VILLAGE.event_scopes) for event, _enabled in rows]
    start = VILLAGE.default_state()
    start["variables"] |= {"cash": 500_000.0, "village_fund": 50_000_000.0}
    seen = set()
    for seed in range(20):
        table = Table.begin(VILLAGE, start, seed)
        while not table.finished:
            before = table.state
            table.move_bot(0, VILLAGE.bots["random"])
            v = table.state["variables"]
            expected = {
                "Tarmac": "road" in v["build"],
                "Thin nets": v["fish_stock"] < 3_600_000,
                "Levy": v["tax_rate"] != before["variables"]["tax_rate"],
                "Sacks": any(order["item"] == "fertilizer" for order in v["buy"]),
                "All white": v["cotton_plots"] == 4 and v["cotton"] > 0,
                "Bare shelves": v["food_store"] < 450_000 * len(v["people"]),
            }
            result = report(events, before, table.state)
            fired = {notice["name"] for notice in result["notices"]}
            assert (fired, result["failures"]) == ({name for name in expected if expected[name]}, {})
            seen |= fired
    assert seen == expected.keys()


TOKENS = "cash road crops names coeffs. state. fish_k has hasnot in not == < * / , ( ) {{ }} 'Maize' True 1 int <b> { &"
PHRASES = st.lists(st.sampled_from(TOKENS.split()), max_size=6).map(" ".join) | st.text(max_size=8)


@settings(max_examples=500)
@given(PHRASES, PHRASES)
def test_any_row_is_translated_or_reported(condition, message):
    events, problems, _notes = one_row(after=condition.replace("\0", ""), message=message.replace("\0", ""))
    assert bool(events) != bool(problems)
