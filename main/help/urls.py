"""The manual, at the paths that its files have in docs/."""

from django.urls import path

from main.help import views

urlpatterns = [
    path("help/", views.topic, name="help_topic"),
    path("help/<path:name>", views.page, name="help"),
]
