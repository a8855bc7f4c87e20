"""Class tournaments, from setting one up to its grades."""

import csv
import io
import re
import subprocess
import sys
from statistics import fmean

import pytest
from django.urls import reverse
from django.utils import timezone

from engine.dilemma import STRATEGIES, match
from engine.dilemma.genome import STATE_MACHINE
from engine.mod10.cards import CARDS
from main.models import Job, State, Tournament, TournamentEntry
from main.results.grades import FORMATS
from main.teaching.states import copy_state
from main.tournaments.replays import replay
from main.tournaments.standings import Standings
from tests.helpers import address, run_jobs, text_of
from tests.results.class_helpers import new_student
from tests.tournaments.tournament_helpers import play, send_entry, set_up, settings_for

pytestmark = pytest.mark.jobs
DEFECTOR = dict.fromkeys(("opening", "after_cc", "after_cd", "after_dc", "after_dd"), 0)


@pytest.fixture
def cup(as_teacher, course):
    return set_up(as_teacher, course, house_bots=["cooperator"])


@pytest.fixture
def played(cup, as_teacher, as_student, classmate, client_of):
    send_entry(as_student, cup, "Echo")
    send_entry(client_of(classmate), cup, "<b>Hawk</b>", **DEFECTOR)
    play(as_teacher, cup)
    return cup


def fill(tournament, count):
    genome = tournament.engine.genomes[0]
    gene = genome.genes[0]
    for number in range(count):
        genes = genome.defaults() | {gene.name: (gene.low, gene.high)[number % 2]}
        student = new_student(tournament.course, f"s{number}")
        tournament.entries.create(student=student, name=f"Entry {number}", genome=genome.name, genes=genes)


def test_the_ranking_is_the_one_worked_by_hand(played):
    turns, job = played.start["coefficients"]["turns"], played.job
    scores = {job.parameters["entrants"][row["player"]]["name"]: row["score"] for row in job.result["ranking"]}
    assert list(scores.items()) == [
        ("<b>Hawk</b>", (5 + (turns - 1) + 5 * turns) / 2),
        ("Echo", (turns - 1 + 3 * turns) / 2),
        ("cooperator", 3 * turns / 2),
    ]


def test_the_default_state_machine_is_tit_for_tat():
    machine, rival = STATE_MACHINE.bot(STATE_MACHINE.defaults()).strategy, STRATEGIES["random"]
    assert match(machine, rival, 50) == match(STRATEGIES["tit-for-tat"], rival, 50)


def test_an_entry_can_be_changed_until_the_deadline(cup, as_student):
    send_entry(as_student, cup, "First")
    send_entry(as_student, cup, "Second", genome=1, mood_2_after_c=2)
    Tournament.objects.update(deadline=timezone.now())
    for button in ("save", "try"):
        assert "The deadline has passed" in text_of(send_entry(as_student, cup, "Late", button=button))
    entry = TournamentEntry.objects.get()
    assert (entry.name, entry.genome, entry.genes["mood_2_after_c"]) == ("Second", "state-machine", 2)
    assert not Job.objects.exists()


@pytest.mark.parametrize("value", ["1.5", "-0.1", "nan", "inf", "", "__import__('os')"])
def test_a_bad_gene_is_refused_and_the_rest_is_kept(cup, as_student, value):
    response = send_entry(as_student, cup, "Kept", opening=value)
    assert "Give a number from 0 to 1." in text_of(response)
    assert b'value="Kept"' in response.content
    assert not cup.entries.exists()


def test_sections_and_kinds_of_strategy_are_enforced(as_teacher, as_student, student, course):
    section = course.sections.create(name="Tuesday")
    cup = set_up(as_teacher, course, sections=[section.pk], genomes=["memory-one"])
    assert send_entry(as_student, cup, "Outsider").status_code == 404
    section.students.add(student)
    assert send_entry(as_student, cup, "Machine", genome=1).status_code == 404
    assert send_entry(as_student, cup, "Insider").status_code == 302
    changed = as_teacher.post(address("edit_tournament", cup), settings_for("dilemma", genomes=["state-machine"]))
    assert "must stay" in text_of(changed)
    section.delete()
    assert as_student.get(address("tournament_entry", cup)).status_code == 404


def test_a_trial_is_private_and_changes_no_entry(cup, as_student, classmate, client_of):
    send_entry(client_of(classmate), cup, "Secret plan")
    url = send_entry(as_student, cup, "Draft", button="try", opening=0.25).url
    assert "Waiting" in text_of(as_student.get(url))
    run_jobs()
    page, job = text_of(as_student.get(url)), Job.objects.get()
    assert "“Draft” is ranked 1 of 2" in page
    assert "Secret plan" not in page
    assert job.seed != cup.seed
    assert client_of(classmate).get(url).status_code == 404
    assert cup.entries.count() == 1
    assert b'value="0.25"' in as_student.get(f"{address('tournament_entry', cup)}?trial={job.pk}").content


def test_a_stacked_deck_takes_no_part(as_teacher, course):
    state = copy_state(course, State.objects.get(pk=settings_for("mod10")["state"]))
    state.data["variables"]["deck"] = " ".join(CARDS)
    state.save()
    assert not set_up(as_teacher, course, "mod10", state=state.pk).start["variables"]["deck"]


def test_students_see_results_as_faculty_publish_them(played, as_student, as_teacher):
    url = played.job.get_absolute_url()
    pages = [url, f"{url}1/", f"{url}1/against/2/"]
    assert {as_student.get(page).status_code for page in pages} == {404}
    for shown in ("entry_names", "real_names"):
        as_teacher.post(address("publish_tournament", played), {"shown": shown})
        for response in map(as_student.get, pages):
            assert b"&lt;b&gt;Hawk" in response.content
            assert b"<b>Hawk" not in response.content
            assert ("classmate" in text_of(response)) == (shown == "real_names")
            assert str(played.seed) not in response.text
    assert "First turn" not in text_of(as_student.get(f"{url}1/"))
    assert "First turn" in text_of(as_student.get(f"{url}2/"))
    as_teacher.post(address("edit_tournament", played), settings_for("dilemma"))
    assert as_student.get(url).status_code == 404


def test_running_again_gives_the_same_result(as_teacher, course):
    cup = set_up(as_teacher, course, house_bots=["random", "tit-for-tat", "grudger"])
    first, second = play(as_teacher, cup), play(as_teacher, cup)
    assert (first.pk != second.pk, first.result) == (True, second.result)


@pytest.mark.parametrize("format_", Tournament.Format.values)
@pytest.mark.parametrize("game", ["dilemma", "mod10", "risk", "village"])
def test_replays_are_the_games_that_were_scored(as_teacher, teacher, course, game, format_):
    cup = set_up(as_teacher, course, game, format=format_, rounds=1)
    if game == "dilemma":
        cup.start["coefficients"] |= {"noise": 0.1, "continuation": 0.5}
        cup.save()
    fill(cup, 2)
    standings = Standings(job := play(as_teacher, cup), teacher, True)
    best, other = standings.rows
    games = [replay(standings, *game) for game in standings.schedule.meetings(best.player, other.player)]
    scores = [one.plays(seat)[-1].score for one in games for seat, side in enumerate(one.sides) if side is best]
    assert fmean(scores) == pytest.approx(best.score)
    page = text_of(as_teacher.get(f"{job.get_absolute_url()}1/against/2/"))
    if game == "dilemma":  # Under noise, about one match in a hundred has no cooperation at all.
        assert re.findall("Cooperated|Defected", page) == [play.move for row in games[0].rounds for play in row]
    else:
        assert {"mod10": "Move: ", "risk": "Placed ", "village": "Hours farming: "}[game] in page


@pytest.mark.parametrize("format_", Tournament.Format.values)
@pytest.mark.parametrize(("game", "count"), [("dilemma", 1), ("dilemma", 35), ("risk", 1), ("risk", 5), ("mod10", 1)])
def test_any_class_size_is_ranked(as_teacher, course, game, count, format_):
    cup = set_up(as_teacher, course, game, format=format_)
    fill(cup, count)
    job = play(as_teacher, cup)
    ranking, url = job.result["ranking"], job.get_absolute_url()
    assert sorted(row["player"] for row in ranking) == list(range(count))
    assert count == 1 or all(row["games"] >= 2 for row in ranking)
    if format_ == "round_robin":  # There are only two strategies, and copies must tie.
        assert len({row["rank"] for row in ranking}) <= 2
    for page in (url, f"{url}?rows=1&columns=1", f"{url}{count}/"):
        assert "Entry" in text_of(as_teacher.get(page))
    for page in (f"{url}?rows=99&columns=x", f"{url}0/", f"{url}1/against/1/", f"{url}1/against/2/?game=999"):
        assert as_teacher.get(page).status_code == 404


def test_with_nobody_there_is_nothing_to_run(as_teacher, course):
    cup = set_up(as_teacher, course)
    assert "Nobody has entered" in text_of(as_teacher.post(address("run_tournament", cup), follow=True))
    assert not Tournament.objects.get().has_closed


@pytest.mark.parametrize("system", FORMATS)
def test_grades_for_each_gradebook(played, as_teacher, course, system):
    new_student(course, "absent", email="absent@example.org")
    url = address("tournament_grades", played)
    assert url in as_teacher.get(reverse("exports", args=[course.pk])).text
    for rule, grades in [("place", ["", "10", "5"]), ("participation", ["0", "10", "10"])]:
        asked = {"download": "", "system": system, "rule": rule, "out_of": 10, "includes_unlisted": "on"}
        text = as_teacher.get(url, asked).text
        headings, *rows = csv.reader(io.StringIO(text))
        column = next(at for at, heading in enumerate(headings) if heading.startswith("Autumn cup"))
        of = {name: row[column] for name in ("absent", "classmate", "student") for row in rows if name in "".join(row)}
        assert list(of.values()) == grades


def test_deleting_takes_entries_and_jobs_too(played, as_teacher):
    as_teacher.post(address("delete_tournament", played))
    assert not any(model.objects.exists() for model in (Tournament, TournamentEntry, Job))


def test_a_replay_needs_no_numba():
    script = """
import sys
from engine.playback import play_back
from engine.registry import get_engine
for engine in map(get_engine, ("dilemma", "mod10", "risk", "village")):
    start, genome = engine.default_state(), engine.genomes[0]
    assert play_back(engine, start, [genome.bot(genome.defaults())] * max(2, engine.seats(start)), 1)
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
