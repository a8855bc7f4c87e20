"""Test-plays, sweeps and champions, from the button to the page."""

import json

import pytest
from django.urls import reverse

from engine.lab import Runner, simulate
from engine.lab.difficulty import Trial, ladder_of
from engine.lab.held import Stuck, restricted
from engine.logic import SeededLuck
from engine.registry import get_engine
from engine.table import Table
from main.jobs.workbench import Workbench
from main.models import Job, State
from main.playtests import starting
from main.playtests.games import step_of
from main.playtests.verdict import percent, verdict_on
from main.teaching.states import update_state
from tests.helpers import address, ordered_form_of, post_in_order, run_jobs, text_of

pytestmark = pytest.mark.jobs
SHIPPED = {"village": "default", "dilemma": "no-last-turn", "mod10": "winnable", "risk": "duel"}


@pytest.fixture(autouse=True)
def few_games(monkeypatch):
    """So few that no kernel is needed."""
    monkeypatch.setattr(starting, "GAMES", 3)
    monkeypatch.setattr(starting, "SWEEP_GAMES", 2)
    monkeypatch.setattr(starting, "RECIPE", {"population": 4, "generations": 2, "games": 1, "playoff": 1, "judge": 1})


def edit(state, **coefficients):
    data = state.data | {"coefficients": state.data["coefficients"] | coefficients}
    update_state(state, state.revision, state.name, "", data)
    state.refresh_from_db()


@pytest.fixture
def short(own_state):
    edit(own_state, game_length=6)
    return own_state


@pytest.fixture
def start(as_teacher, course):
    def start(route, of, **form):
        response = as_teacher.post(reverse(route, args=[course.pk, of.pk]), form)
        job = Job.objects.latest("pk")
        assert response.url == address("playtest", job)
        run_jobs()
        job.refresh_from_db()
        assert (job.status, job.failure) == ("done", "")
        return job

    return start


@pytest.mark.parametrize("key", SHIPPED)
def test_every_engine_is_test_played_and_stepped_through(key, start, as_teacher):
    job = start("start_playtest", State.objects.get(key=f"{key}-1/{SHIPPED[key]}"))
    page = text_of(as_teacher.get(address("playtest", job)))
    assert verdict_on(get_engine(key), job.result).headline in page
    for level, figures in job.result["bots"].items():
        last = step_of(job, level, figures["examples"]["best"], 0).moments[-1]
        assert last.result.score == figures["scores"][-1]
    for turn, words in [(0, "The start"), (1, "The bot’s new decisions"), (999_999, "Back to the results")]:
        assert words in text_of(as_teacher.get(address("playtest_game", job), {"turn": turn}))
    assert b"Strong bot" in as_teacher.get(address("playtest_chart", job, "paths")).content


def test_a_state_that_everyone_survives_is_judged_by_its_well_being(start, as_teacher):
    job = start("start_playtest", State.objects.get(key="village-2/trap"))
    page = text_of(as_teacher.get(address("playtest", job)))
    assert "Points are harder to earn than by default" in page
    assert "of 100" in text_of(as_teacher.get(address("playtest_game", job), {"turn": 999}))
    assert b"Well-being" in as_teacher.get(address("playtest_chart", job, "paths")).content


def test_the_figures_are_the_labs_and_every_bot_has_some_at_once():
    village = get_engine("village")
    state = village.default_state()
    state["coefficients"]["game_length"] = 12
    (first,), *_between, (whole,) = Trial(village, [state], ladder_of(village), 5).run(20, Runner(1))
    assert [figures["games"] for figures in first.values()] == [3, 3, 3]
    lab = simulate(village, 20, bot="novice", state=state, seed=5, workers=1).as_json()
    assert whole["ordinary"]["endings"] == {name: one["count"] for name, one in lab["outcomes"].items()}
    assert whole["ordinary"]["scores"][::6] == [lab["score"]["min"], lab["score"]["max"]]
    assert whole["ordinary"]["setbacks"] == lab["setbacks"]


def test_the_default_is_played_once_and_an_edit_is_pointed_out(start, short, as_teacher, course):
    first = start("start_playtest", short)
    assert first.result["default"]["strong"]["median_rounds"] == 100
    listing = reverse("playtests", args=[course.pk])
    assert "edited since" not in text_of(as_teacher.get(listing))
    edit(short, game_length=4)
    for page in (listing, address("playtest", first)):
        assert "edited since" in text_of(as_teacher.get(page))
    second = start("start_playtest", short)
    assert second.parameters["default"] == second.result["default"] == first.result["default"]
    assert [job.result["bots"]["strong"]["median_rounds"] for job in (first, second)] == [6, 4]
    short.delete()
    assert "has been deleted" in text_of(as_teacher.get(address("playtest", first)))


def test_short_games_are_a_small_part_of_the_progress(start, short, monkeypatch):
    shares, stage = [], Workbench.stage
    monkeypatch.setattr(Workbench, "stage", lambda bench, share: shares.append(share) or stage(bench, share))
    start("start_playtest", short)
    assert shares == pytest.approx([6 / 106, 100 / 106])


def test_the_editor_saves_and_then_test_plays(as_teacher, course, own_state):
    editor = reverse("view_state", args=[course.pk, own_state.pk])
    pairs = [
        [name, "7" if name == "game_length" else text]
        for name, text in ordered_form_of(as_teacher.get(editor), "editor")
    ]
    response = post_in_order(as_teacher, editor, [*pairs, ["then_test", ""]])
    job = Job.objects.get()
    assert (response.url, job.parameters["start"]["coefficients"]["game_length"]) == (address("playtest", job), 7)


def offer(state, title, *decisions, **terms):
    user_input = None
    if decisions:
        user_input = state.configuration.user_inputs.create(name=title)
        user_input.variables.set(state.configuration.variables.filter(name__in=decisions))
    state.course.sections.get().offerings.create(state=state, title=title, user_input=user_input, **terms)


def test_a_test_play_from_the_editor_keeps_to_the_smallest_offered_set_and_says_so(start, short, as_teacher):
    offer(short, "Monday")
    offer(short, "Tuesday", "tax_rate", "hours_farming")
    offer(short, "Hidden", "tax_rate", is_visible=False)
    editor = address("view_state", short)
    post_in_order(as_teacher, editor, [*ordered_form_of(as_teacher.get(editor), "editor"), ("then_test", "")])
    job = Job.objects.get()
    assert set(job.parameters["decisions"]) == {"tax_rate", "hours_farming"}
    page = text_of(as_teacher.get(address("playtest", job)))
    assert "held to the decisions of “Tuesday”." in page
    assert "do not hold for “Monday”, where" in page

    job = start("start_playtest", short, as_ticked="", decisions=list(short.configuration.engine.decisions))
    page = text_of(as_teacher.get(address("playtest", job)))
    assert (job.parameters["decisions"], "held to" in page) == (None, False)
    assert "do not hold for “Tuesday”, where" in page


def test_trying_a_state_keeps_to_the_offered_decisions(short, as_teacher, teacher):
    offer(short, "Tuesday", "tax_rate")
    as_teacher.post(address("try_state", short))
    assert [one.name for one in teacher.games.get().user_input.variables.all()] == ["tax_rate"]


def test_too_few_decisions_are_found_to_make_the_village_unwinnable(start, own_state, as_teacher, course):
    job = start("start_playtest", own_state, as_ticked="", decisions=["tax_rate"])
    page = text_of(as_teacher.get(address("playtest", job)))
    assert "It may be impossible to win" in page
    assert "They cannot set: " in page
    assert job.result["default"]["strong"]["hoped_for"] > 0
    refused = as_teacher.post(reverse("start_playtest", args=[course.pk, own_state.pk]), {"as_ticked": ""}, follow=True)
    assert ("at least one decision" in text_of(refused), Job.objects.count()) == (True, 1)


@pytest.mark.parametrize("key", ["village", "mod10", "risk"])
def test_a_bot_that_loses_any_one_decision_plays_legally_without_it(key):
    engine = get_engine(key)
    for lost in engine.decisions:
        bot = restricted(engine, engine.bots[engine.ladder[1]], set(engine.decisions) - {lost})
        table = Table.begin(engine, engine.default_state(), 1)

        def watched(*arguments, bot=bot, lost=lost):
            plan = bot(*arguments)
            assert lost not in plan
            return plan

        while not table.finished and table.steps < 30:
            table.move_bot(engine.to_move(table.state)[0], watched)


def test_an_illegal_plan_is_cut_and_a_bot_without_a_legal_move_says_why():
    class Strict(type(get_engine("village"))):
        def settle(self, state, seat, given, faults):
            if not 0 < given.get("tax_rate", 0) <= 40:
                faults.add("tax_rate", "Set a modest tax.")
            return given

    engine = Strict()
    situation = (engine.default_state(), 0, SeededLuck(1))
    assert restricted(engine, lambda *_: {"tax_rate": 50, "borrow": 9}, ["tax_rate"])(*situation) == {"tax_rate": 35}
    with pytest.raises(Stuck, match=r"no legal move.*Set a modest tax"):
        restricted(engine, lambda *_: {"tax_rate": 30, "borrow": 9}, ["borrow"])(*situation)


def test_a_sweep_plays_each_value_and_refuses_bad_ones_by_name(start, short, as_teacher):
    source = start("start_playtest", short)
    good = {"coefficient": "game_length", "low": 2, "high": 4, "count": 5}
    for change, words in [
        ({"low": -3}, "cannot be −3. Must be"),
        ({"high": 4.5}, "cannot be 4.5. Must be a whole number."),
        ({"high": 2}, "must be above the first"),
        ({"high": "nan"}, "Enter a number."),
        ({"count": 16}, "less than or equal to 15"),
        ({"coefficient": "cash"}, "Select a valid choice."),
    ]:
        refused = as_teacher.post(address("start_sweep", source), good | change)
        assert (refused.status_code, words in text_of(refused), Job.objects.count()) == (422, True, 1), change
    job = start("start_sweep", source, **good)
    assert [row["strong"]["median_rounds"] for row in job.result["rows"]] == job.parameters["values"] == [2, 3, 4]
    page = text_of(as_teacher.get(address("playtest", job)))
    assert "Median score, in points" in page
    assert "with its 95% interval" in page

    given, change = job.parameters, job.result["rows"][2]["strong"]["score_change"]
    lab = simulate(
        "village",
        change["games"],
        bot="steward",
        state=given["start"],
        sweep={"game_length": [2, 4]},
        seed=given["luck"],
        workers=1,
    )
    assert change["interval"] == pytest.approx(lab.treatments[1].difference().interval)

    for row in job.result["rows"]:  # As release 0.1 stored it.
        for figures in row.values():
            del figures["score_change"]
    job.save()
    page = text_of(as_teacher.get(address("playtest", job)))
    assert ("Median score, in points" in page, "95% interval" in page) == (True, False)
    assert b"% of games" in as_teacher.get(address("playtest_chart", job, "curve")).content


def test_a_swept_year_is_not_grouped_in_thousands(start, short, as_teacher):
    job = start("start_sweep", start("start_playtest", short), coefficient="base_year", low=2008, high=2010, count=2)
    page = text_of(as_teacher.get(address("playtest", job)))
    assert "The state has 2009." in page
    assert "Base year (now 2009)" in page
    assert "2,008" not in page
    assert b"2,008" not in as_teacher.get(address("playtest_chart", job, "curve")).content


def test_a_champion_is_shown_and_its_file_plays_as_it_did(start, short, as_teacher, tmp_path):
    job = start("start_champion", start("start_playtest", short))
    page = text_of(as_teacher.get(address("playtest", job)))
    assert all(gene.description in page for gene in get_engine("village").genomes[0].genes)
    assert "the strong bot." in page
    (file := tmp_path / "champion.json").write_bytes(as_teacher.get(address("playtest_champion", job)).content)
    assert json.loads(file.read_text())["genes"] == job.result["champion"]["genes"]
    best = simulate("village", 3, bot=file, state=short.data, seed=starting.LUCK, workers=1).as_json()["score"]["max"]
    figures = job.result["bots"]["champion"]
    assert (
        best
        == figures["scores"][-1]
        == step_of(job, "champion", figures["examples"]["best"], 0).moments[-1].result.score
    )


@pytest.mark.parametrize(
    ("shares", "headline"),
    [
        ((0, 0.31, 0.89), "About as hard as the default"),
        ((0, 0.1, 0.8), "Harder than the default"),
        ((0, 0.1, 0.3), "Much harder than the default"),
        ((0, 0.6, 0.9), "Easier than the default"),
        ((0, 0.6, 0.7), "Harder than the default for some players, easier for others"),
        ((0, 0, 0), "It may be impossible to win"),
    ],
)
def test_the_verdict(shares, headline):
    def bots(*shares):
        figures = [{"games": 1000, "hoped_for": one, "interval": [one - 0.03, one + 0.03]} for one in shares]
        return dict(zip(("weak", "ordinary", "strong"), figures, strict=True))

    result = {"counts": "ending", "bots": bots(*shares), "default": bots(0, 0.3, 0.9)}
    assert verdict_on(get_engine("village"), result).headline == headline


def test_a_share_is_never_rounded_to_all_or_none():
    assert list(map(percent, (0, 0.001, 0.5, 0.999, 1))) == ["0%", "0.1%", "50%", "99.9%", "100%"]


def test_a_restricted_bot_plays_an_engine_that_hides_variables():
    engine = get_engine("auction", 1)
    bot = restricted(engine, lambda *_: {"bid": 1_000_000, "smile": True}, ["bid"])
    table = Table.begin(engine, engine.default_state(), seed=1)
    table.play_out(lambda *_: bot)
    assert table.finished
    assert {(move["decisions"]["bid"], move["decisions"]["smile"]) for move in table.moves} == {(850_000, False)}
