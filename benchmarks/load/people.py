"""What students and their instructor do. Django must be set up before this is imported."""

import secrets

from django.contrib.auth.models import User
from django.urls import resolve, reverse

from benchmarks.load.browser import Browser, Failure
from main.models import Job, Offering
from main.models.courses import create_course

TURN = "Playing a turn"
PASSWORD = secrets.token_urlsafe()


def new_offering() -> Offering:
    """The default village in a new course, taught by the user `instructor`."""
    course = create_course("Lecture hall")
    User.objects.create_user("instructor", password=PASSWORD).groups.add(course.group, course.faculty_group)
    offerings = Offering.objects.select_related("section")
    return offerings.get(section__course=course, state__key="village-1/default")


class Student:
    def __init__(self, number: int, browser: Browser, offering: Offering) -> None:
        self.number, self.browser, self.offering = number, browser, offering
        self.game_id = 0
        self.acknowledged: list[tuple[int, int]] = []
        """Each turn that the server said it had played, as the game and the turn."""

    def join(self) -> None:
        browser = self.browser
        browser.open("Joining: pages", reverse("join"))
        form = browser.submit("Joining: pages", reverse("join"), [("code", self.offering.section.join_code)])
        browser.open("Joining: pages", form)
        account = {"name": f"Student {self.number}", "username": f"student{self.number}"}
        account |= {"password": PASSWORD, "password_again": PASSWORD}
        browser.open("Joining: pages", browser.submit("Joining: the new account", form, list(account.items())))
        self._start_game()

    def play_season(self, forecasts: int) -> None:
        """The plan is the one that the page suggests. A game that ends is followed by another."""
        browser = self.browser
        page = browser.open("The game page", reverse("game", args=[self.game_id]), expect=(200, 302))
        if "/reports/" in page.headers.get("Location", ""):
            self._start_game()
            page = browser.open("The game page", reverse("game", args=[self.game_id]))
        game_id, plan = self.game_id, page.fields("plan")
        for _ in range(forecasts):
            path = reverse("forecast", args=[game_id])
            browser.request("The forecast", path, plan, expect=(200,), X_Requested_With="fetch")
        turn = int(dict(plan)["turn"]) + 1
        report = browser.submit(TURN, reverse("submit_turn", args=[game_id]), plan)
        if report != reverse("report", args=[game_id, turn]):
            raise Failure(f"{TURN}: turn {turn} of game {game_id} led to {report}")
        self.acknowledged.append((game_id, turn))
        browser.open("The report", report)

    def _start_game(self) -> None:
        path = reverse("start_game", args=[self.offering.section.course_id, self.offering.pk])
        self.game_id = int(resolve(self.browser.submit("Starting a game", path)).kwargs["game_id"])


class Instructor:
    """Has two tabs open: the live view, and a test-play, which is started again whenever it ends."""

    def __init__(self, live_tab: Browser, job_tab: Browser, offering: Offering) -> None:
        self.live_tab, self.job_tab, self.offering = live_tab, job_tab, offering
        self.course_id = offering.section.course_id
        self.playtest = ""
        live_tab.open("Signing in", reverse("login"))
        live_tab.submit("Signing in", reverse("login"), [("username", "instructor"), ("password", PASSWORD)])
        job_tab.cookies = dict(live_tab.cookies)

    def watch_class(self) -> None:
        self.live_tab.open("The live view", reverse("class_games", args=[self.course_id]))

    def watch_playtest(self) -> None:
        if not Job.objects.filter(status__in=[Job.Status.WAITING, Job.Status.RUNNING]).exists():
            path = reverse("start_playtest", args=[self.course_id, self.offering.state_id])
            self.playtest = self.job_tab.submit("The test-play's page", path)
            if resolve(self.playtest).url_name != "playtest":
                raise Failure("The test-play was refused.")
        self.job_tab.open("The test-play's page", self.playtest)
