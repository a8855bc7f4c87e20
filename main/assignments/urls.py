"""A course's overview and its assignments. All are under the course's own address."""

from django.urls import path

from main.assignments.views import student

urlpatterns = [path("assignments/<int:assignment_id>/", student.assignment, name="assignment")]
