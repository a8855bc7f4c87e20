"""Keeps the import paths of released modules working after they have moved."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "main.debrief.luck": "main.horizon",
    "main.debrief.reflections": "main.reflections.form",
    "main.declarations": "main.configurations.declarations",
    "main.demo_class": "main.demo.bot_class",
    "main.enrolment": "main.people.enrolment",
    "main.equations_map": "main.equations.map",
    "main.fields": "main.web.fields",
    "main.fixtures": "main.configurations.fixtures",
    "main.installation": "main.configurations.installation",
    "main.jobs.kinds": "main.models.job_kinds",
    "main.jobs.sittings": "main.jobs.attempts",
    "main.middleware": "main.web.middleware",
    "main.models.offerings": "main.models.assignments",
    "main.nul_characters": "main.web.nul_characters",
    "main.outages": "main.web.outages",
    "main.passwords": "main.accounts.passwords",
    "main.presentation.risk.moves": "engine.risk.telling",
    "main.presentation.rounding": "main.web.rounding",
    "main.proxy": "main.web.proxy",
    "main.retired": "main.models.retired",
    "main.rules": "main.configurations.rules",
    "main.schemas": "main.configurations.schemas",
    "main.shown_values": "main.presentation.shown_values",
    "main.sqlite_file": "main.serving.sqlite_file",
    "main.templating": "main.web.templating",
    "main.teaching.deciders": "main.assignments.deciders",
    "main.teaching.decisions": "main.assignments.decisions",
    "main.teaching.views.offerings": "main.assignments.views.terms",
    "main.throttles": "main.web.throttles",
    "main.urls.campus": "main.campus.urls",
    "main.urls.class_debrief": "main.results.urls",
    "main.urls.debrief": "main.debrief.urls",
    "main.urls.equations": "main.equations.urls",
    "main.urls.experiments": "main.experiments.urls",
    "main.urls.exports": "main.results.urls",
    "main.urls.graphs": "main.charts.urls",
    "main.urls.jobs": "main.jobs.urls",
    "main.urls.people": "main.people.urls",
    "main.urls.playtests": "main.playtests.urls",
    "main.urls.results": "main.results.urls",
    "main.urls.rosters": "main.rosters.urls",
    "main.urls.teaching": "main.teaching.urls",
    "main.urls.tournaments": "main.tournaments.urls",
    "main.views.accounts": "main.accounts.views",
    "main.views.campus": "main.campus.views",
    "main.views.class_debrief": "main.results.views.class_debrief",
    "main.views.courses": "main.courses.views",
    "main.views.debrief": "main.debrief.views",
    "main.views.downloads": "main.web.downloads",
    "main.views.equations": "main.equations.views",
    "main.views.errors": "main.web.errors",
    "main.views.events": "main.teaching.views.events",
    "main.views.experiments": "main.experiments.views",
    "main.views.exports": "main.results.views.exports",
    "main.views.games": "main.play.views.games",
    "main.views.graphs": "main.charts.views",
    "main.views.invitations": "main.people.views.invitations",
    "main.views.jobs": "main.jobs.views",
    "main.views.joining": "main.people.views.joining",
    "main.views.offerings": "main.assignments.views.terms",
    "main.views.password_links": "main.people.views.password_links",
    "main.views.people": "main.people.views.people",
    "main.views.play": "main.play.views.turns",
    "main.views.playtests": "main.playtests.views",
    "main.views.reports": "main.play.views.reports",
    "main.views.results": "main.results.views.progress",
    "main.views.rosters": "main.rosters.views",
    "main.views.sections": "main.people.views.sections",
    "main.views.state_editor": "main.teaching.views.state_editor",
    "main.views.states": "main.teaching.views.states",
    "main.views.stored": "main.debrief.stored",
    "main.views.tournaments": "main.tournaments.views.entries",
    "main.views.tournaments_results": "main.tournaments.views.results",
    "main.views.tournaments_teaching": "main.tournaments.views.teaching",
}


class MovedModules(MetaPathFinder, Loader):
    """Answers an old name with the module itself, so that there are never two copies of it."""

    def find_spec(self, fullname: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(fullname, self) if fullname in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(MOVED[module.__name__])
