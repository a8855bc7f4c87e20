from django.db import migrations

import main.models.json_field


class Migration(migrations.Migration):
    dependencies = [
        ("main", "0005_say_who_decides"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="plans",
            field=main.models.json_field.ExactJSONField(default=list),
        ),
    ]
