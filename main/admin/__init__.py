"""The Django admin: courses and accounts, and what simulations consist of."""

from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from main.admin import accounts, configurations, courses, events, lms, user_inputs, variables

__all__ = ["accounts", "configurations", "courses", "events", "lms", "user_inputs", "variables"]

admin.site.site_header = admin.site.site_title = _("MVSim administration")
