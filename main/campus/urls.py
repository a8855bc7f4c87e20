"""Campus sign-in."""

from django.urls import path

from main.campus import views

urlpatterns = [
    path("accounts/campus/", views.sign_in, name="campus_sign_in"),
    path("accounts/campus/return/", views.come_back, name="campus_return"),
]
