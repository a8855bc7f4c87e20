"""The CPU time of opening the state editor. It has no goal."""

import statistics

from django.urls import reverse

from benchmarks.site import Visitor, temporary_site

REPEATS = 30


def main() -> bool:
    # These need Django to be set up.
    from django.contrib.auth.models import User

    from main.models import State
    from main.models.courses import create_course
    from main.teaching.states import copy_state

    course, teacher = create_course("Editor benchmark"), User.objects.create_user("editor-benchmark")
    teacher.groups.add(course.group, course.faculty_group)
    visitor = Visitor(teacher)
    print("| Editor of | Opening it |\n|---|--:|")
    for key, title in (("default", "The default state"), ("fever", "A family of four")):
        state = copy_state(course, State.objects.get(key=f"village-1/{key}"))
        url = reverse("view_state", args=[course.pk, state.pk])
        seconds = statistics.median(visitor.cpu_time(url) for _ in range(REPEATS))
        print(f"| {title} | {1000 * seconds:.0f} ms |")
    return True


if __name__ == "__main__":
    with temporary_site():
        main()
