"""The CPU time of previewing and applying a large roster of new students."""

import statistics

from django.test import Client
from django.urls import reverse

from benchmarks.site import Visitor, temporary_site

STUDENTS = 1000
SECTIONS = 20
REPEATS = 3
GOAL_IN_SECONDS = 3


def gradebook(prefix: str) -> str:
    rows = [f'"Last{n}, First{n}",{n},{n:07},{prefix}{n},Section {n % SECTIONS}' for n in range(STUDENTS)]
    return "\n".join(["Student,ID,SIS User ID,SIS Login ID,Section", *rows])


def main() -> bool:
    # These need Django to be set up.
    from django.contrib.auth.models import User

    from main.models.courses import create_course

    teacher = User.objects.create_user("roster-benchmark")
    visitor, client = Visitor(teacher), Client(SERVER_NAME="localhost")
    client.force_login(teacher, "django.contrib.auth.backends.ModelBackend")
    previews, applications = [], []
    for repeat in range(REPEATS):
        course = create_course("Roster benchmark")
        teacher.groups.add(course.group, course.faculty_group)
        url, form = reverse("roster", args=[course.pk]), {"text": gradebook(f"class{repeat}-")}
        previews.append(visitor.cpu_time(url, form))
        previewed = client.post(url, form).text.partition('name="previewed" value="')[2].partition('"')[0]
        applications.append(visitor.cpu_time(f"{url}apply/", {"previewed": previewed}, expect=302))
        if course.students.count() != STUDENTS:
            raise RuntimeError("The roster was not applied.")

    preview, application = map(statistics.median, (previews, applications))
    cells = " | ".join(f"{seconds:.2f} s" for seconds in (preview, application))
    print("| Roster | Preview | Apply | Goal |\n|---|--:|--:|--:|")
    print(f"| {STUDENTS:,} new students in {SECTIONS} new sections | {cells} | {GOAL_IN_SECONDS} s |")
    return max(preview, application) <= GOAL_IN_SECONDS


if __name__ == "__main__":
    with temporary_site():
        main()
