import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import main.models.json_field


class Migration(migrations.Migration):
    dependencies = [
        ("courseaffils", "0005_auto_20200318_1543"),
        ("main", "0007_play_together"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveConstraint("offering", "one_offering_of_a_state"),
        migrations.RenameModel("Offering", "Assignment"),
        migrations.AddField(
            model_name="assignment",
            name="former_ids",
            field=main.models.json_field.ExactJSONField(blank=True, default=list, editable=False),
        ),
        migrations.AddField(
            model_name="assignment",
            name="grades_released",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="assignment",
            name="lesson",
            field=models.CharField(blank=True, max_length=50),
        ),
        migrations.AddField(
            model_name="assignment",
            name="other_states",
            field=models.ManyToManyField(blank=True, related_name="arm_of", to="main.state"),
        ),
        migrations.AddField(
            model_name="assignment",
            name="out_of",
            field=models.FloatField(default=100),
        ),
        migrations.AddField(
            model_name="assignment",
            name="questions",
            field=main.models.json_field.ExactJSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="assignment",
            name="room",
            field=models.OneToOneField(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="assignment",
                to="main.room",
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="rule",
            field=main.models.json_field.ExactJSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="assignment",
            name="title",
            field=models.CharField(blank=True, max_length=80),
        ),
        migrations.CreateModel(
            name="Assistant",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("has_all_sections", models.BooleanField(default=True)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="assistants", to="courseaffils.course"
                    ),
                ),
                ("sections", models.ManyToManyField(blank=True, related_name="assistants", to="main.coursesection")),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assistantships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("course", "user"), name="one_assistantship_of_a_course")
                ],
            },
        ),
        migrations.CreateModel(
            name="Mark",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("made", models.DateTimeField(auto_now=True)),
                ("points", models.FloatField(blank=True, null=True)),
                ("comment", models.TextField(blank=True, max_length=5000)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="%(class)ss", to="main.assignment"
                    ),
                ),
                (
                    "made_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "student",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="%(class)ss",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(fields=("assignment", "student"), name="one_mark_for_a_student")
                ],
            },
        ),
        migrations.CreateModel(
            name="Override",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("made", models.DateTimeField(auto_now=True)),
                ("share", models.FloatField()),
                ("note", models.CharField(blank=True, max_length=300)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="%(class)ss", to="main.assignment"
                    ),
                ),
                (
                    "made_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "student",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="%(class)ss",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(fields=("assignment", "student"), name="one_override_for_a_student")
                ],
            },
        ),
        migrations.CreateModel(
            name="TermException",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("opens", models.DateTimeField(blank=True, null=True)),
                ("closes", models.DateTimeField(blank=True, null=True)),
                (
                    "attempts",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                ("is_left_out", models.BooleanField(blank=True, null=True)),
                ("is_excused", models.BooleanField(default=False)),
                ("note", models.CharField(blank=True, max_length=300)),
                ("made", models.DateTimeField(auto_now=True)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="exceptions", to="main.assignment"
                    ),
                ),
                (
                    "made_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "section",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exceptions",
                        to="main.coursesection",
                    ),
                ),
                (
                    "student",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exceptions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(fields=("assignment", "section"), name="one_exception_for_a_section"),
                    models.UniqueConstraint(fields=("assignment", "student"), name="one_exception_for_a_student"),
                    models.CheckConstraint(
                        condition=models.Q(("section", None), ("student", None), _connector="XOR"),
                        name="exception_for_section_or_student",
                    ),
                ],
            },
        ),
    ]
