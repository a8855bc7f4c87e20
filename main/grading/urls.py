"""Rules, grades and the gradebook. All are under the course's own address."""

from django.urls import path

from main.grading.views import gradebook, rule, student

_GRADES = "assignments/<int:assignment_id>/grades/"

urlpatterns = [
    path("gradebook/", gradebook.gradebook, name="gradebook"),
    path("my-grades/", student.my_grades, name="my_grades"),
    path("rooms/<int:room_id>/grade/", rule.grade_room, name="grade_room"),
    path("assignments/<int:assignment_id>/rule/", rule.edit, name="assignment_rule"),
    path("assignments/<int:assignment_id>/rule/remove/", rule.remove, name="remove_rule"),
    path(_GRADES, gradebook.assignment_grades, name="assignment_grades"),
    path(_GRADES + "download/", gradebook.download, name="download_grades"),
    path(_GRADES + "release/", gradebook.release, name="release_grades"),
    path(_GRADES + "<int:user_id>/", student.student_grade, name="student_grade"),
    path(_GRADES + "<int:user_id>/override/", student.override, name="override_grade"),
]
