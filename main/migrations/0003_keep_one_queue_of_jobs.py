from django.db import migrations


class Migration(migrations.Migration):
    """The first release kept a second queue in django-tasks-db's table. Its rows held nothing but jobs' ids."""

    dependencies = [("main", "0002_count_turns_in_one_class_period")]

    operations = [
        migrations.RenameField(model_name="job", old_name="task_id", new_name="attempt_id"),
        migrations.RunSQL("DROP TABLE IF EXISTS django_tasks_database_dbtaskresult", migrations.RunSQL.noop),
    ]
