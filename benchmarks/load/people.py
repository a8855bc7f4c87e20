"""What students and their instructor do. Django must be set up before this is imported."""

import secrets
import threading
import time
from bisect import bisect_right
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.urls import resolve, reverse

from benchmarks.load.browser import Answer, Browser, Disconnected, Failure, Fields
from benchmarks.load.kinds import ENDING, GAME_PAGE, TURN
from benchmarks.site import village_assignment
from main.models import Assignment, Job
from main.models.courses import create_course

TYPING_PAUSE_SECONDS = 0.5
"""As in static/site/play.js."""
EXPERIMENT_GAMES = 10_000
LONGEST_EXPERIMENT_SECONDS = 600
PASSWORD = secrets.token_urlsafe()


def new_assignment() -> Assignment:
    """The default village in a new course, taught by the user `instructor`."""
    course = create_course("Lecture hall")
    User.objects.create_user("instructor", password=PASSWORD).groups.add(course.group, course.faculty_group)
    assignment: Assignment = village_assignment(course, version=2)
    return assignment


class Student:
    def __init__(self, number: int, browser: Browser, assignment: Assignment) -> None:
        self.number, self.browser, self.assignment = number, browser, assignment
        self.script, self.script_thread = browser.new_tab(), ThreadPoolExecutor(1)
        self.game_id = self.finished_game_id = self.forecasts_abandoned = 0
        self.page: Answer | None = None
        self.acknowledged: list[tuple[int, int]] = []
        """Each turn that the server said it had played, as the game and the turn."""

    def join(self) -> None:
        browser = self.browser
        browser.open("Joining: pages", reverse("join"))
        form = browser.submit("Joining: pages", reverse("join"), [("code", self.assignment.section.join_code)])
        browser.open("Joining: pages", form)
        account = {"name": f"Student {self.number}", "username": f"student{self.number}"}
        account |= {"password": PASSWORD, "password_again": PASSWORD}
        browser.open("Joining: pages", browser.submit("Joining: the new account", form, list(account.items())))
        self._start_game()

    def play_season(self, edits: int, typing_seconds: float) -> None:
        """The plan ends as the one that the page suggests. A game that ends is followed by another."""
        browser = self.browser
        if self.finished_game_id == self.game_id:
            self._start_game()
        # Ending a season is answered with the next one's page. Only a new game, or a lost request, needs it fetched.
        page, self.page = self.page, None
        page = page or browser.open(GAME_PAGE, reverse("game", args=[self.game_id]), expect=(200, 302))
        if "/reports/" in page.headers.get("Location", ""):
            self.finished_game_id = self.game_id
            self._start_game()
            page = browser.open(GAME_PAGE, reverse("game", args=[self.game_id]))
        game_id, plan = self.game_id, page.fields("plan")
        ended = threading.Event()
        forecasts = self.script_thread.submit(self._ask_for_forecasts, plan, edits, typing_seconds, ended)
        time.sleep(typing_seconds)
        ended.set()
        turn = int(dict(plan)["turn"]) + 1
        answer = self._end_turn(plan, has_seen_forecast=forecasts.done())
        if (ending := answer.headers.get("Location")) == reverse("report", args=[game_id, turn]):
            self.acknowledged.append((game_id, turn))
            self.finished_game_id = game_id
            browser.open(ENDING, ending)
        elif dict(answer.fields("plan")).get("turn") == str(turn):
            self.acknowledged.append((game_id, turn))
            self.page = answer
        else:
            raise Failure(f"{TURN}: game {game_id} is not at turn {turn} after playing it")
        if forecasts.done():
            forecasts.result()
            return
        self.script.abandon()
        self.forecasts_abandoned += 1
        with suppress(Disconnected):
            forecasts.result()
        self.script = browser.new_tab()

    def look_back(self, downloads: bool) -> None:
        """At the last game that ended, or else at the one under way."""
        tab, game_id = self.browser.new_tab(), self.finished_game_id or self.game_id
        _load_pictures(tab, tab.open("The debrief", reverse("debrief", args=[game_id])))
        _load_pictures(tab, tab.open("The graphs page", reverse("graphs", args=[game_id])))
        if downloads:
            tab.request("A PNG download", reverse("graph_image", args=[game_id, "png"]) + "?download", expect=(200,))

    def experiment(self, state_id: int) -> None:
        """Starts one, and watches its page as static/site/jobs.js does until it shows the result."""
        tab, kind = self.browser.new_tab(), "An experiment's page"
        path = reverse("new_experiment", args=[self.assignment.section.course_id], query={"state": state_id})
        form = dict(tab.open("Starting an experiment", path).fields()) | {"games": str(EXPERIMENT_GAMES)}
        job = tab.submit("Starting an experiment", path, list(form.items()))
        page, delay, deadline = tab.open(kind, job), 0.7, time.monotonic() + LONGEST_EXPERIMENT_SECONDS
        while " data-active" in page.text and time.monotonic() < deadline:
            time.sleep(delay)
            page, delay = tab.request(kind, job, expect=(200,)), min(1.1 * delay, 3.0)
        if f"job-{Job.Status.DONE}" not in page.text:
            raise Failure("An experiment gave no result.")
        _load_pictures(tab, page, "An experiment's chart")

    def _ask_for_forecasts(self, plan: Fields, edits: int, seconds: float, ended: threading.Event) -> None:
        """For the plan as it opens, and after each edit. Edits made while one is in flight share the next."""
        path, began = reverse("forecast", args=[self.game_id]), time.monotonic()
        moments = [began + TYPING_PAUSE_SECONDS + edit * seconds / (edits + 1) for edit in range(edits + 1)]
        asked = 0
        while asked < len(moments) and not ended.wait(max(0.0, moments[asked] - time.monotonic())):
            asked = max(asked + 1, bisect_right(moments, time.monotonic()))
            typed = plan if asked in (1, len(moments)) else _with_less_farming(plan, asked)
            self.script.request("The forecast", path, typed, expect=(200,), X_Requested_With="fetch")

    def _end_turn(self, plan: Fields, has_seen_forecast: bool) -> Answer:
        """The page never waits for a forecast. The server then checks the plan, and sends a risky one back."""
        path = reverse("submit_turn", args=[self.game_id])
        if not has_seen_forecast:
            answer = self.browser.open(TURN, f"{path}?ask_if_risky&next", plan, expect=(200, 302))
            if " data-risky" not in answer.text:
                return answer
        return self.browser.open(TURN, f"{path}?next", plan, expect=(200, 302))

    def _start_game(self) -> None:
        path = reverse("start_game", args=[self.assignment.section.course_id, self.assignment.pk])
        self.game_id = int(resolve(self.browser.submit("Starting a game", path)).kwargs["game_id"])


def _with_less_farming(plan: Fields, hours: int) -> Fields:
    farming = next(name for name, _value in plan if "hours_farming" in name)
    return [(name, str(max(0, int(value) - hours)) if name == farming else value) for name, value in plan]


def _load_pictures(tab: Browser, page: Answer, kind: str = "A picture in a page") -> None:
    for address in page.pictures():
        tab.request(kind, address, expect=(200,))


def playtests() -> QuerySet[Job]:
    return Job.objects.filter(owner__username="instructor")


class Instructor:
    """Has two tabs open: the live view, and a test-play, which is started again whenever it ends."""

    def __init__(self, live_tab: Browser, job_tab: Browser, assignment: Assignment) -> None:
        self.live_tab, self.job_tab, self.assignment = live_tab, job_tab, assignment
        self.course_id = assignment.section.course_id
        self.playtest = ""
        live_tab.open("Signing in", reverse("login"))
        live_tab.submit("Signing in", reverse("login"), [("username", "instructor"), ("password", PASSWORD)])
        job_tab.cookies = dict(live_tab.cookies)

    def watch_class(self) -> None:
        self.live_tab.open("The live view", reverse("class_games", args=[self.course_id]))

    def watch_playtest(self) -> None:
        if not playtests().filter(status__in=[Job.Status.WAITING, Job.Status.RUNNING]).exists():
            path = reverse("start_playtest", args=[self.course_id, self.assignment.state_id])
            self.playtest = self.job_tab.submit("The test-play's page", path)
            if resolve(self.playtest).url_name != "playtest":
                raise Failure("The test-play was refused.")
        self.job_tab.open("The test-play's page", self.playtest)
