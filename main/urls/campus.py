"""Campus sign-in."""

from django.urls import path

from main.views import campus

urlpatterns = [
    path("accounts/campus/", campus.sign_in, name="campus_sign_in"),
    path("accounts/campus/return/", campus.come_back, name="campus_return"),
]
