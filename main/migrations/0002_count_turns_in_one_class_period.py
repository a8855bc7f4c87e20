"""Start-up never rewrites a shipped state, so this corrects one's description, unless an admin has changed it."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

RELEASED = "The armies are already placed, and you have ten turns against two easy bots. Hold 24 territories to win."
CORRECTED = (
    "The armies are already placed, and you have ten turns against two easy bots: 30, counting theirs. "
    "Hold 24 territories to win."
)


def correct_description(apps: Apps, schema_editor: BaseDatabaseSchemaEditor | None) -> None:
    states = apps.get_model("main", "State").objects
    states.filter(key="risk-1/short", description=RELEASED).update(description=CORRECTED)


class Migration(migrations.Migration):
    dependencies = [("main", "0001_initial")]

    operations = [migrations.RunPython(correct_description, migrations.RunPython.noop)]
