"""The CPU time of opening the state editor, over that of a trivial signed-in view in the same run."""

import statistics

from django.urls import reverse

from benchmarks.site import Visitor, temporary_site

GOAL = 60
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
    print("| Editor of | Opening it | Goal |\n|---|--:|--:|")
    ratios: list[float] = []
    for key, title in (("default", "The default state"), ("fever", "A family of four")):
        state = copy_state(course, State.objects.get(key=f"village-1/{key}"))
        url = reverse("view_state", args=[course.pk, state.pk])
        samples = [
            (visitor.cpu_time("/trivial/"), visitor.cpu_time("/trivial/"), visitor.cpu_time(url))
            for _ in range(REPEATS)
        ]
        # The first trivial view only warms the caches that the editor has just emptied.
        _cold, trivial, editor = map(statistics.median, zip(*samples, strict=True))
        ratios.append(editor / trivial)
        print(f"| {title} | {ratios[-1]:.0f}× ({1000 * editor:.0f} ms) | {GOAL}× |")
    return max(ratios) <= GOAL


if __name__ == "__main__":
    with temporary_site():
        main()
