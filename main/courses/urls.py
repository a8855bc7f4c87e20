from django.urls import path

from main.courses import views

urlpatterns = [
    path("", views.home, name="home"),
    path("courses/<int:course_id>/archive/", views.archive, name="archive_course"),
]
