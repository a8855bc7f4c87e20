"""A browser's part in a launch, played by Django's test client."""

import re
from datetime import timedelta
from io import StringIO
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.contrib.auth import get_user
from django.core.management import call_command
from django.db.models import F
from django.test import Client

from main.lti import background, syncing
from main.models import LmsAssignment, LmsCourse, LmsIdentity, LmsPlatform, LmsScore
from tests.lti.mock_platform import CONTENT_ITEMS, Asked


def register(lms, name="Canvas"):
    call_command("add_lms", *lms.options(name), stdout=StringIO())
    return LmsPlatform.objects.get(issuer=lms.issuer, client_id=lms.client_id)


def answer_for(browser, lms, subject, **options):
    """Begin a launch, and give the form that the platform would have the browser post."""
    sent = browser.post("/lti/login/", lms.login_form(subject, **options))
    assert sent.url.startswith(f"{lms.url}/auth?")
    return lms.authorize(dict(parse_qsl(urlsplit(sent.url).query)))


def launch(lms, subject, browser=None, **options):
    """The page at which it ends. Its `client` is the browser."""
    browser = browser or Client()
    return browser.post("/lti/launch/", answer_for(browser, lms, subject, **options), follow=True)


def path_of(page):
    return page.request["PATH_INFO"]


def signed_in(browser):
    """The browser's user, or None."""
    user = get_user(browser)
    return user if user.is_authenticated else None


def account_of(subject):
    return LmsIdentity.objects.get(subject=subject).user


def pick(lms, target, timing="released", context="econ", **options):
    """An instructor adds a link, and the platform gets the reply. Gives the link, as the platform was told it."""
    page = launch(lms, "prof", context=context, deep_linking=True, **options)
    reply = page.client.post(path_of(page), {"target": target, "timing": timing})
    lms.answer(Asked("POST", f"/return/{context}", {}, {}, urlencode({"JWT": reply_in(reply)}).encode()))
    (item,) = lms.replies[-1][CONTENT_ITEMS]
    return item


def reply_in(page):
    return re.search(r'name="JWT" value="([^"]+)"', page.text)[1]


def send_grades(after=timedelta(hours=2)):
    """What the background thread does once this much time has passed."""
    for field in ("check_due", "paused_until", "checked"):
        LmsAssignment.objects.update(**{field: F(field) - after})
    LmsScore.objects.update(due=F("due") - after)
    LmsCourse.objects.update(sync_due=None)
    for platform in LmsPlatform.objects.all():
        background.work_off(platform.pk)


def sync_now():
    """Update every linked course, as the background thread would."""
    for lms_course in LmsCourse.objects.all():
        syncing.ask_for_sync(lms_course)
        background.work_off(lms_course.platform_id)
