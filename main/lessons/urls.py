"""The gallery of a course, and the handouts, which belong to none."""

from django.urls import path

from main.lessons import views

urlpatterns = [
    path("courses/<int:course_id>/lessons/", views.gallery, name="lessons"),
    path("courses/<int:course_id>/lessons/<slug:key>/", views.lesson, name="lesson"),
    path("courses/<int:course_id>/lessons/<slug:key>/set-up/", views.set_up, name="set_up_lesson"),
    path("handouts/<slug:key>/", views.handout, name="handout"),
]
