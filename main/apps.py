from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate, post_save
from django.utils.translation import ngettext

from engine.text import use_translator


class MainConfig(AppConfig):
    name = "main"
    verbose_name = "MVSim"

    def ready(self) -> None:
        from main.accounts.signing_in import after_sign_in
        from main.configurations.installation import install_after_migrate
        from main.configurations.rules import compile_event
        from main.models import Event
        from main.models.courses import add_default_section
        from main.operations import in_use
        from main.web.translating import gettext

        use_translator(gettext, ngettext)
        Event.compiler = compile_event
        connection_created.connect(in_use.share)
        post_migrate.connect(install_after_migrate, sender=self)
        post_save.connect(add_default_section, sender="courseaffils.Course")
        user_logged_in.connect(after_sign_in)


class CourseAffilsConfig(AppConfig):
    """The package has no AppConfig, and with our default key type Django would want to migrate it."""

    name = "courseaffils"
    verbose_name = "Courses"
    default_auto_field = "django.db.models.AutoField"
