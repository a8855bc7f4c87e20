"""A class arrives from a mock LMS on loopback and starts its game. Exits 1 unless every launch succeeds in time."""

import argparse
import sys
import threading
import time
from collections import Counter
from contextlib import nullcontext
from io import StringIO
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.core.management import call_command
from django.urls import reverse

from benchmarks.load.browser import Browser, Failure, Timing
from benchmarks.load.running import errors_in, positive, serving
from benchmarks.site import temporary_site, village_assignment
from tests.lti.mock_platform import MockPlatform
from tests.postgres_cluster import cluster

GOAL_SECONDS = 60


def options_from(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.load.launches",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("--database", choices=["sqlite", "postgres"], default="sqlite", help="either is made afresh, and is durable")
    add("--processes", type=positive, default=2, metavar="N", help="server processes")
    add("--students", type=positive, default=300, metavar="N", help="the size of the class")
    add("--within", type=positive, default=50, metavar="SECONDS", help="the time in which they all click the link")
    return parser.parse_args(arguments)


def set_up(lms: Any, size: int) -> Any:
    """A linked course with one graded assignment. No student has an account yet, so their launches and the first
    update of members make them side by side."""
    from main.grading.rule import default_rule  # These need Django to be set up.
    from main.models import LmsPlatform
    from main.models.courses import create_course

    call_command("add_lms", *lms.options(), stdout=StringIO())
    course = create_course("Lecture hall")
    linked = LmsPlatform.objects.get().courses.create(deployment_id=lms.deployment_id, context_id="econ", course=course)
    assignment = village_assignment(course, version=2)
    assignment.rule = default_rule(assignment.configuration).data()
    assignment.save()
    linked.assignments.create(assignment=assignment, timing="changes")
    lms.add_column({"scoreMaximum": 100}, custom={"assignment": assignment.pk})
    for number in range(size):
        lms.enrol(f"student-{number}", name=f"Student {number}")
    return assignment


def launch(browser: Browser, lms: Any, subject: str, assignment: Any) -> None:
    """From the click in the LMS to the assignment's page, with its files. The platform's own page is skipped."""
    login = f"{reverse('lti_login')}?{urlencode(lms.login_form(subject, custom={'assignment': assignment.pk}))}"
    asked = urlsplit(browser.request("Login", login, expect=(302,)).headers["Location"]).query
    arrival = browser.submit("Launch", reverse("lti_launch"), list(lms.authorize(dict(parse_qsl(asked))).items()))
    page = browser.request("Signing in", arrival, expect=(302,)).headers["Location"]
    if page != reverse("assignment", args=[assignment.course_id, assignment.pk]):
        raise Failure(f"A launch led to {page}")
    browser.open("Assignment", page)


def arrive_together(lms: Any, port: int, assignment: Any, within: float) -> tuple[list[tuple[float, float]], list[str]]:
    """When each launch that succeeded began and ended, and the errors. A slow answer moves no later click back."""
    subjects, start = list(lms.courses["econ"]), time.monotonic()
    launches: list[tuple[float, float]] = []
    errors: list[str] = []
    timings: list[Timing] = []
    starting = reverse("start_game", args=[assignment.course_id, assignment.pk])

    def arrive(subject: str, moment: float) -> None:
        browser = Browser(port, timings)
        time.sleep(max(0.0, start + moment - time.monotonic()))
        try:
            launch(browser, lms, subject, assignment)
            launches.append((moment, time.monotonic() - start))
            browser.open("Game", browser.submit("Start", starting))
        except Exception as error:
            errors.append(f"{type(error).__name__}: {error}")

    gap = within / len(subjects)
    threads = [threading.Thread(target=arrive, args=[one, place * gap]) for place, one in enumerate(subjects)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return launches, errors


def main(arguments: list[str]) -> int:
    options = options_from(arguments)
    database = cluster(is_durable=True) if options.database == "postgres" else nullcontext("")
    lms = MockPlatform()  # type: ignore[no-untyped-call]
    with database as url, temporary_site(url), lms, serving(options.processes) as (port, log):
        lms.tool_url = f"http://127.0.0.1:{port}"
        assignment = set_up(lms, options.students)
        print(f"{options.students} students; {options.database}; server processes: {options.processes}\n", flush=True)
        launches, errors = arrive_together(lms, port, assignment, options.within)
        errors += errors_in(log)
        accounts, players = assignment.section.course.group.user_set.count(), assignment.games.values("player")
        counts = (len(launches), accounts, players.distinct().count())
    last = max((ended for _began, ended in launches), default=0.0)
    print("Launches that succeeded: {}. Accounts: {}. Students in a game: {}.".format(*counts))
    print(f"Errors: {len(errors)}. The last launch ended after {last:.1f} s.")
    if times := sorted(1000 * (ended - began) for began, ended in launches):
        median, high = times[len(times) // 2], times[len(times) * 95 // 100]
        print(f"From click to assignment: median {median:.0f} ms, 95th {high:.0f} ms, slowest {times[-1]:.0f} ms.")
    for error, count in Counter(errors).most_common(10):
        print(f"  {count} × {error}")
    is_in_time = last <= max(GOAL_SECONDS, options.within * 1.2)
    if not is_in_time:
        print("Too slow: the launches did not keep up with the clicks.")
    return 0 if set(counts) == {options.students} and is_in_time and not errors else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
