from django.urls import path

from main.courses import assisting, next_term, views

urlpatterns = [
    path("", views.home, name="home"),
    path("courses/<int:course_id>/archive/", views.archive, name="archive_course"),
    path("courses/<int:course_id>/copy/", next_term.copy, name="copy_course"),
    path("courses/<int:course_id>/assist/", assisting.assist, name="assist"),
]
