"""Each section had an offering of its own. Those of one starting state become one assignment, with exceptions.

Everyone keeps what they could see, and their times and attempts. An offering that exceptions cannot describe stays an
assignment of its section alone, and is named after it.
"""

from collections import defaultdict
from typing import Any

from django.db import migrations
from django.utils import timezone

SHARED = ("briefing", "shared_luck", "luck_released", "shows_yardstick", "high_scores", "user_input_id", "deciders")
EXCEPTED = ("opens", "closes", "attempts")
LONGEST_TITLE = 80


def can_join(offering: Any, heir: Any) -> bool:
    if any(getattr(offering, name) != getattr(heir, name) for name in SHARED):
        return False
    # An exception can set a limit, but not lift one.
    if any(getattr(offering, name) is None and getattr(heir, name) is not None for name in EXCEPTED):
        return False
    if offering.closes != heir.closes:
        # The game of a student who moved to a section without this state would get the heir's deadline.
        if offering.games.filter(is_practice=False).exclude(section=offering.section_id):
            return False
        # A later deadline would count as an extension, which holds back luck that has been released.
        if offering.luck_released and heir.closes and offering.closes > max(heir.closes, timezone.now()):
            return False
    # Games that were played under different shared luck must not be graded together.
    return not (offering.shared_luck and offering.seed != heir.seed and offering.games.filter(is_practice=False))


def join(offerings: list[Any], sections: list[Any]) -> None:
    """Both lists begin with the default section, where that is in them."""
    heir = offerings[0]
    joined = {one.section_id: one for one in offerings if one is heir or can_join(one, heir)}
    if len(joined) == 1 and heir.section_id != sections[0].pk:
        return
    is_visible = any(one.is_visible for one in joined.values())
    for section in sections:
        if own := joined.get(section.pk):
            differences = {name: getattr(own, name) for name in EXCEPTED if getattr(own, name) != getattr(heir, name)}
            differences |= {"is_left_out": True} if own.is_visible != is_visible else {}
        else:
            differences = {"is_left_out": True}
        if differences:
            heir.exceptions.create(section=section, **differences)
    for offering in joined.values():
        if offering is not heir:
            heir.former_ids.append(offering.pk)
            offering.games.update(offering=heir)
            offering.delete()
    heir.section, heir.is_visible = sections[0], is_visible
    heir.save()


def name_after_sections(offerings: Any) -> None:
    """Several of one starting state would look alike in every list."""
    if offerings.count() > 1:
        for offering in offerings.filter(section__is_default=False):
            section = f" ({offering.section.name[: LONGEST_TITLE // 2]})"
            offering.title = offering.state.name[: LONGEST_TITLE - len(section)] + section
            offering.save()


def join_offerings(apps: Any, schema_editor: Any) -> None:
    games = apps.get_model("main", "Game").objects.filter(match=None, is_practice=False)
    offerings = apps.get_model("main", "Assignment").objects.select_related("section")
    alike = defaultdict(list)
    for offering in offerings.order_by("-section__is_default", "pk"):
        alike[offering.section.course_id, offering.state_id].append(offering)
        # A game counted as an attempt at its section's offering, even if its own was deleted or is another section's.
        counted = games.filter(section=offering.section_id, starting_state=offering.state_id)
        counted.exclude(offering=offering).update(offering=offering, closes=offering.closes)
    sections = apps.get_model("main", "CourseSection").objects.order_by("-is_default", "pk")
    for (course, state), group in alike.items():
        join(group, list(sections.filter(course=course)))
        name_after_sections(offerings.filter(section__course=course, state=state))


class Migration(migrations.Migration):
    dependencies = [("main", "0008_set_assignments")]

    operations = [migrations.RunPython(join_offerings, migrations.RunPython.noop)]
