"""Class tournaments."""

from django.urls import path

from main.views import tournaments

urlpatterns = [path("courses/<int:course_id>/tournaments/", tournaments.tournaments, name="tournaments")]
