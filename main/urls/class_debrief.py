"""A class's debrief and reflections."""

from django.urls import path

from main.views import class_debrief

urlpatterns = [
    path("courses/<int:course_id>/debrief/", class_debrief.debrief, name="class_debrief"),
    path("courses/<int:course_id>/debrief/<slug:key>.<slug:image_type>", class_debrief.chart, name="class_chart"),
    path("courses/<int:course_id>/reflections/", class_debrief.reflections, name="reflections"),
]
