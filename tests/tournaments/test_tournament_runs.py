"""A class tournament's results are fair and current, and nothing takes them away or overwrites its settings unasked."""

import csv
import io
import re

import pytest
from django.utils import timezone

from main.models import Job, State, Tournament
from main.tournaments.names import distinct_names
from main.tournaments.standings import Standings
from tests.helpers import address, run_jobs, text_of
from tests.results.class_helpers import new_student
from tests.tournaments.tournament_helpers import play, send_entry, set_up, settings_for

pytestmark = pytest.mark.jobs
DEFECTOR = dict.fromkeys(("opening", "after_cc", "after_cd", "after_dc", "after_dd"), 0)


def enter(cup, *changes):
    genome = cup.engine.genomes[0]
    for number, genes in enumerate(changes):
        student = new_student(cup.course, f"cup{cup.pk}s{number}")
        cup.entries.create(student=student, name=f"Entry {number}", genome=genome.name, genes=genome.defaults() | genes)


def grades(as_teacher, cup, **asked):
    """By username, for those who have one."""
    response = as_teacher.get(address("tournament_grades", cup), {"download": "", "system": "canvas"} | asked)
    headings, *rows = csv.reader(io.StringIO(response.text))
    column = headings.index("Autumn cup")
    names = cup.course.students.values_list("username", flat=True)
    return {name: row[column] for name in names for row in rows if name in row and row[column]}


def publish(as_teacher, cup, **more):
    response = as_teacher.post(address("publish_tournament", cup), {"shown": "entry_names"} | more, follow=True)
    cup.refresh_from_db()
    return text_of(response)


@pytest.fixture
def published(as_teacher, as_student, course):
    cup = set_up(as_teacher, course, house_bots=["defector"])
    send_entry(as_student, cup, "Echo")
    play(as_teacher, cup)
    publish(as_teacher, cup)
    return cup


@pytest.mark.parametrize("game", ["dilemma", "mod10", "risk", "village"])
def test_five_identical_entries_on_a_ladder_get_the_same_grade(as_teacher, course, game):
    cup = set_up(as_teacher, course, game, format="ladder")
    enter(cup, *[{}] * 5)
    play(as_teacher, cup)
    assert list(grades(as_teacher, cup, rule="place").values()) == ["100"] * 5


def test_who_entered_first_changes_nothing(as_teacher, teacher, course):
    strategies, found = [{"opening": at / 4, "after_cd": 1 - at / 4} for at in range(5)], []
    for order in (strategies, strategies[::-1]):
        cup = set_up(as_teacher, course, format="ladder", rounds=5)
        course.tournaments.update(seed=1)
        enter(cup, *order)
        rows = Standings(play(as_teacher, cup), teacher, True).rows
        found.append({row.entrant["genes"]["opening"]: (row.merit, row.score) for row in rows})
    assert found[0] == found[1]


def test_a_ladder_stored_by_the_first_release_is_shown_with_its_ties(as_teacher, course):
    cup = set_up(as_teacher, course, format="ladder")
    enter(cup, {}, {}, {"after_dd": 1})
    job = play(as_teacher, cup)
    del job.parameters["rotates"]
    job.result["ranking"] = [
        {"player": at, "rank": at + 1, "merit": merit, "score": 30, "games": games, "wins": 0}
        for at, (merit, games) in enumerate([(13, 4), (11, 2), (9, 2)])
    ]
    job.save()
    assert list(grades(as_teacher, cup).values()) == ["11"] * 3
    assert "Run it again to see how often" in text_of(as_teacher.get(job.get_absolute_url()))


def test_no_grade_is_below_zero(as_teacher, course):
    cup = set_up(as_teacher, course, format="ladder", rounds=1)
    enter(cup, {}, DEFECTOR)
    assert [round(row["merit"], 2) for row in play(as_teacher, cup).result["ranking"]] == [7.88, -0.91]
    assert sorted(map(float, grades(as_teacher, cup).values())) == pytest.approx([0, 7.88], abs=0.005)


def test_a_single_entry_on_a_ladder_gets_full_marks(as_teacher, course):
    cup = set_up(as_teacher, course, format="ladder")
    enter(cup, {})
    play(as_teacher, cup)
    assert list(grades(as_teacher, cup, out_of=10).values()) == ["10"]


def test_a_run_that_lacks_a_late_entry_needs_a_tick(published, as_teacher, classmate, client_of):
    as_teacher.post(address("edit_tournament", published), settings_for("dilemma", house_bots=["defector"]))
    send_entry(client_of(classmate), published, "Late")
    assert "The entries are open again" in text_of(as_teacher.get(address("tournament_grades", published)))
    Tournament.objects.update(deadline=timezone.now())
    for url in (address("tournament", published), published.job.get_absolute_url()):
        assert "1 entry was made or changed after this run" in text_of(as_teacher.get(url))
    refused = as_teacher.get(address("tournament_grades", published), {"download": ""})
    assert (refused.status_code, "or tick this" in text_of(refused)) == (400, True)
    assert grades(as_teacher, published, anyway="on") == {"student": "9"}
    assert grades(as_teacher, published, anyway="on", rule="participation") == {"student": "1", "classmate": "1"}
    assert "Nothing was published" in publish(as_teacher, published)
    assert not published.is_published
    publish(as_teacher, published, anyway="on")
    assert published.is_published
    assert "out of date" not in text_of(as_teacher.get(play(as_teacher, published).get_absolute_url()))


def test_changed_settings_put_a_run_out_of_date(published, as_teacher):
    Tournament.objects.update(rounds=7)
    assert "have changed since this run" in text_of(as_teacher.get(address("tournament", published)))


def test_results_stand_until_a_later_run_has_finished(published, as_teacher, as_student):
    first, url = published.job, published.job.get_absolute_url()
    as_teacher.post(address("run_tournament", published))
    assert "running already" in text_of(as_teacher.post(address("run_tournament", published), follow=True))
    again = Job.objects.latest("pk")
    assert [as_student.get(page).status_code for page in (url, again.get_absolute_url())] == [200, 404]
    assert "has kept its results" in text_of(as_teacher.post(address("cancel_job", again), follow=True))
    run_jobs()
    assert as_student.get(url).status_code == 200
    assert grades(as_teacher, published) == {"student": "9"}

    assert play(as_teacher, published) != first
    assert "a later run has finished" in publish(as_teacher, published, run=first.pk)
    assert not published.is_published


@pytest.mark.parametrize(
    ("key", "hidden"),
    [("risk-1/duel", "missions"), ("mod10-1/winnable", "deck"), ("mod10-1/shuffled", ""), ("risk-1/classic", "")],
)
def test_entrants_are_told_what_is_left_to_chance(as_teacher, as_student, course, key, hidden):
    state = State.objects.get(key=key)
    cup = set_up(as_teacher, course, state.configuration.engine_key, state=state.pk)
    for page in (as_student.get(address("tournament_entry", cup)), as_teacher.get(address("tournament", cup))):
        assert re.findall(r"hides from players: ([^.]+)\.", text_of(page)) == [hidden] * bool(hidden)


@pytest.mark.parametrize("name", ["Devil", " dEVIL", "De\u200bvil", "Defector"])
def test_a_name_that_is_taken_is_refused(as_teacher, as_student, classmate, client_of, course, name):
    cup = set_up(as_teacher, course, house_bots=["defector"])
    assert [send_entry(as_student, cup, "Devil").status_code for _again in range(2)] == [302, 302]
    response = send_entry(client_of(classmate), cup, name, opening=0.25)
    assert "Choose another name" in text_of(response)
    assert b'value="0.25"' in response.content


def test_names_that_are_stored_twice_are_numbered(as_teacher, course):
    cup = set_up(as_teacher, course)
    enter(cup, {}, {})
    cup.entries.update(name="Devil")
    url = play(as_teacher, cup).get_absolute_url()
    assert "Devil against Devil (2)" in text_of(as_teacher.get(f"{url}1/against/2/"))
    entrants = [*({"name": name, "genome": ""} for name in ("joss", "joss (2)")), {"name": "joss"}]
    assert distinct_names(entrants) == ["joss (3)", "joss (2)", "joss"]


def test_the_dilemmas_results_show_cooperation(published, as_student):
    url = published.job.get_absolute_url()
    assert "Echo Yours 9.00 10% 0 of 4" in text_of(as_student.get(url))
    assert "It cooperated in 10% of its moves" in text_of(as_student.get(f"{url}2/"))
    assert "9 points cooperated in 10% of its moves" in text_of(as_student.get(f"{url}1/against/2/"))


def test_switching_the_kind_of_strategy_keeps_the_name(as_teacher, as_student, course):
    cup = set_up(as_teacher, course)
    page = as_student.post(address("tournament_entry", cup), {"name": "A & B", "switch": "state-machine"}, follow=True)
    assert 'value="A &amp; B"' in page.text
    assert "Mood 2" in text_of(page)
    assert not cup.entries.exists()


def test_reopening_says_that_it_hides_published_results(as_teacher, course):
    cup = set_up(as_teacher, course, house_bots=["defector", "joss"])
    enter(cup, {})
    play(as_teacher, cup)
    Tournament.objects.update(shown=Tournament.Shown.ENTRY_NAMES)
    for was_published in (True, False):
        page = as_teacher.post(address("edit_tournament", cup), settings_for("dilemma"), follow=True)
        assert "The tournament is saved." in text_of(page)
        assert ("Students no longer see the results" in text_of(page)) == was_published
        assert not Tournament.objects.get().is_published


def test_settings_opened_before_a_run_do_not_reopen_it_unseen(as_teacher, course):
    cup = set_up(as_teacher, course, house_bots=["defector"])
    url = address("edit_tournament", cup)

    def save(page, **changes):
        opened_with = re.search(r'name="opened_with" value="([^"]+)"', page.text)[1]
        return as_teacher.post(url, settings_for("dilemma", opened_with=opened_with, **changes))

    assert save(as_teacher.get(url), house_bots=["joss"]).status_code == 302
    opened = as_teacher.get(url)
    play(as_teacher, cup)
    refused = save(opened, name="Typed", house_bots=["joss"])
    assert (refused.status_code, 'value="Typed"' in refused.text) == (409, True)
    assert Tournament.objects.get().has_closed
    assert save(refused, name="Typed").status_code == 302
