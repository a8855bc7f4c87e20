from typing import Any

from django.db import migrations

import main.models.json_field


def remember_present_names(apps: Any, schema_editor: Any) -> None:
    """For the sections that a roster has named already."""
    entries = apps.get_model("main", "RosterEntry").objects.values_list("course", "identifiers")
    listed = {(course, text.casefold()) for course, pairs in entries.iterator() for _heading, text in pairs}
    for section in apps.get_model("main", "CourseSection").objects.all():
        if (section.course_id, section.name.casefold()) in listed:
            section.roster_names = [section.name]
            section.save(update_fields=["roster_names"])


class Migration(migrations.Migration):
    dependencies = [("main", "0011_mark_reflections_and_invite_assistants")]

    operations = [
        migrations.AddField(
            model_name="coursesection",
            name="roster_names",
            field=main.models.json_field.ExactJSONField(default=list, editable=False),
        ),
        migrations.RunPython(remember_present_names, migrations.RunPython.noop),
    ]
