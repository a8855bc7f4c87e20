"""Test-play by bots."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
