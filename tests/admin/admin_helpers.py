"""Sending the admin's forms as a browser would."""

import json

from django.urls import reverse

from main.models import Configuration, Event, State, UserInput, Variable
from tests.helpers import text_of


def url_of(row, action="change"):
    is_model = isinstance(row, type)
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_{action}", args=[] if is_model else [row.pk])


def variable(name, namespace="village-1"):
    return Variable.objects.get(namespace=namespace, name=name)


def shipped(key="village-1"):
    return Configuration.objects.get(key=key)


def everything():
    members = (Configuration.variables, Configuration.coefficients, UserInput.variables)
    models = (Variable, Configuration, UserInput, Event, State, *(each.through for each in members))
    return [list(model.objects.order_by("pk").values()) for model in models]


class Admin:
    def __init__(self, client):
        self.client = client

    def send(self, row, **changes):
        """Open the page of a row, or the page that adds one to a model, change some fields and save."""
        url = url_of(row, "add" if isinstance(row, type) else "change")
        fields = {field.name: field.value() for field in self.client.get(url).context["adminform"].form}
        for name in ("extra_type_information", "default"):
            if not isinstance(changes.get(name, ""), str):
                changes[name] = json.dumps(changes[name])
        return self.client.post(url, {name: value for name, value in (fields | changes).items() if value is not None})

    def save(self, row, **changes):
        response = self.send(row, **changes)
        assert response.status_code == 302, response.context["errors"]

    def refused(self, row, **changes):
        """The errors shown, once it is certain that nothing was saved."""
        before = everything()
        response = self.send(row, **changes)
        assert (response.status_code, everything() == before) == (200, True)
        return " ".join(error for errors in response.context["adminform"].form.errors.values() for error in errors)

    def delete(self, *rows, bulk=False):
        if bulk:
            fields = {"action": "delete_selected", "_selected_action": [row.pk for row in rows], "post": "yes"}
            return text_of(self.client.post(url_of(type(rows[0]), "changelist"), fields, follow=True))
        return text_of(self.client.post(url_of(rows[0], "delete"), {"post": "yes"}, follow=True))

    def copy(self, original, name="Ours", with_states=True):
        self.client.post(url_of(original, "copy"), {"name": name, "with_states": with_states})
        return Configuration.objects.get(name=name)

    def add_variable(self, name, kind="int", extra=None, namespace="ours-copy", **fields):
        self.save(Variable, namespace=namespace, name=name, type=kind, extra_type_information=extra or {}, **fields)
        return variable(name, namespace)


def ids(members, *more, without=None):
    return [row.pk for row in [*members.all(), *more] if row.name != without]
