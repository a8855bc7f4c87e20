"""Times in the reader's zone, and the field that takes them."""

from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.http import HttpResponse
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from main.web.edit_conflicts import ConflictCheck
from main.web.fields import MomentField
from main.web.moments import when
from tests.helpers import address, controls_of, text_of
from tests.tournaments.tournament_helpers import set_up


class Terms(ConflictCheck):
    opens = MomentField(closing=False, required=False)
    closes = MomentField(closing=True, required=False)


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def typed(name, date, time="", zone="America/New_York"):
    return Terms({f"{name}_date": date, f"{name}_time": time, f"{name}_zone": zone})


def inputs_of(form):
    controls = controls_of(HttpResponse("".join(map(str, form))))
    return {control["name"]: control.get("value", "") for control in controls}


def opened(zone, **initial):
    with timezone.override(zone):
        return inputs_of(Terms(initial=initial))


@pytest.mark.parametrize(
    ("name", "inputs", "meant"),
    [
        ("closes", ["2030-01-10", "17:30"], "2030-01-10 22:30"),
        ("closes", ["2030-01-10"], "2030-01-11 04:59"),
        ("opens", ["2030-01-10"], "2030-01-10 05:00"),
        # The hour that comes twice.
        ("opens", ["2024-11-03", "01:30"], "2024-11-03 05:30"),
        ("closes", ["2024-11-03", "01:30"], "2024-11-03 06:30"),
        # That day began at 01:00.
        ("opens", ["2024-09-08", "", "America/Santiago"], "2024-09-08 04:00"),
    ],
)
def test_what_is_typed_means(name, inputs, meant):
    form = typed(name, *inputs)
    assert form.is_valid()
    assert form.cleaned_data[name] == utc(meant)


@pytest.mark.parametrize(
    ("inputs", "fault"),
    [
        (["", "17:30"], "a time but no date"),
        (["2024-03-10", "02:30"], "no 02:30 on that day in America/New York time"),
        (["2030-02-30"], "not a date"),
        (["2030-01-10", "24:00"], "not a time"),
        (["0030-01-10"], "Check the year"),
        (["9999-12-31"], "Check the year"),
        (["2030-01-10", "", "America"], "zone is unknown"),
    ],
)
def test_a_fault_is_named_and_the_typing_kept(inputs, fault):
    form = typed("closes", *inputs)
    assert fault in form.errors["closes"][0]
    assert inputs_of(form)["closes_date"] == inputs[0]


@pytest.mark.parametrize(
    ("sent", "meant"),
    [("2030-01-10T12:00", "11:00"), ("2030-01-10 12:00:00+02:00", "10:00"), ("2030-01-10", "22:59")],
)
def test_the_released_single_value_is_on_the_sites_clock(settings, sent, meant):
    settings.TIME_ZONE = "Europe/Paris"
    with timezone.override("Asia/Tokyo"):
        form = Terms({"closes": sent})
        assert form.is_valid()
    assert form.cleaned_data["closes"] == utc(f"2030-01-10 {meant}")


def test_an_untouched_moment_stays_exact_though_the_readers_zone_has_changed():
    stored = utc("2024-11-03 05:30:42.5")
    sent = opened("America/New_York", closes=stored)
    with timezone.override("Asia/Tokyo"):
        form = Terms(sent, initial={"closes": stored})
        assert form.is_valid()
        assert form.cleaned_data["closes"] == stored
        assert "closes" not in form.changed_data


def test_an_older_form_does_not_undo_a_new_deadline():
    form = Terms(opened("Asia/Tokyo", closes=None), initial={"closes": utc("2030-01-10 12:00")})
    assert form.errors["closes"] == ["Saved in the meantime: 10 Jan 2030, 12:00 UTC"]


@pytest.mark.parametrize(
    ("ahead", "ending"),
    [
        (timedelta(days=2, hours=3, minutes=30), "UTC+04 (2 days, 3 hours left)"),
        (timedelta(seconds=50), "UTC+04 (less than a minute left)"),
        (timedelta(seconds=-1), "UTC+04"),
    ],
)
def test_the_time_left(ahead, ending):
    with timezone.override("Asia/Dubai"):
        assert when(timezone.now() + ahead, left=True).replace("\xa0", " ").endswith(ending)


def test_pages_use_the_browsers_zone_at_no_cost(as_teacher, course):
    cup = set_up(as_teacher, course)
    counts = set()
    for zone, shown in [("Asia/Tokyo", "21:00 JST"), ("Nowhere/Land", "12:00 UTC"), ("", "12:00 UTC")]:
        as_teacher.cookies["zone"] = zone
        assert f"Enter by 1 Jan 2999, {shown} (" in text_of(as_teacher.get(address("tournament", cup)))
        assert timezone.get_current_timezone_name() == "UTC"
        with CaptureQueriesContext(connection) as queries:
            as_teacher.get(reverse("password_change"))
        counts.add(len(queries))
    assert counts == {2}, "The session and the user."
