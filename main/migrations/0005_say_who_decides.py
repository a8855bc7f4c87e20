from django.db import migrations

import main.models.json_field


class Migration(migrations.Migration):
    dependencies = [
        ("main", "0004_pin_a_tournaments_version"),
    ]

    operations = [
        migrations.AddField(
            model_name="offering",
            name="deciders",
            field=main.models.json_field.ExactJSONField(blank=True, default=dict),
        ),
    ]
