"""Launches from a frame on another site: the test's server is at localhost, and the LMS at 127.0.0.1."""

import pytest
from playwright.sync_api import expect

from main.lti.background import keeping_in_step
from tests.grading.graded import TAKING_PART, homework, state_of
from tests.lti.conftest import linked, lms, lms_kind, own_key, platform, unregistered  # noqa: F401
from tests.lti.mock_platform import CONTENT_ITEMS

# ruff: noqa: F811

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("linked")]


def open_from_frame(page, address):
    page.goto(address)
    link = page.frame_locator("iframe").get_by_role("link", name="Open MVSim")
    expect(link).to_be_visible()
    assert page.frames[1].evaluate("document.cookie = 'kept=1'; document.cookie") == ""
    with page.context.expect_page() as opened:
        link.press("Enter")  # Chromium can lose a click in another site's frame that it has yet to draw.
    return opened.value


@pytest.mark.parametrize("lms_kind", ["moodle"])
def test_an_instructor_adds_a_link_a_student_plays_and_the_grade_arrives(live_server, page, lms, course):
    lms.tool_url = live_server.url
    assignment = homework(course, TAKING_PART, state=state_of(course, "village-1/default", game_length=1), out_of=20)

    teacher = open_from_frame(page, lms.course_page("prof", deep_linking=True))
    teacher.get_by_role("radio", name="Homework").check()
    teacher.get_by_role("radio", name="As they change").check()
    teacher.get_by_role("button", name="Add to").click()
    expect(page.frame_locator("iframe").get_by_text("Link added")).to_be_visible(timeout=30_000)
    ((link,),) = [reply[CONTENT_ITEMS] for reply in lms.replies]
    teacher_cookies = page.context.cookies()
    page.context.clear_cookies()

    student = open_from_frame(page, lms.course_page("ada", custom=link["custom"]))
    student.get_by_role("button", name="Start").click()
    student.get_by_role("button", name="End the season").click()
    anyway, ended = student.get_by_role("button", name="Play it anyway"), student.get_by_role("link", name="debrief")
    expect(anyway.or_(ended).first).to_be_visible(timeout=30_000)
    if anyway.is_visible():
        anyway.click()
    expect(ended.first).to_be_visible(timeout=30_000)

    page.context.add_cookies(teacher_cookies)
    with keeping_in_step():
        page.goto(f"{live_server.url}/courses/{course.pk}/lms/grades/{assignment.pk}/")
        expect(page.get_by_role("row", name="Ada Lovelace")).to_contain_text("Delivered", timeout=30_000)
    assert lms.columns["1"].grades == {"ada": 20}
