"""Uploading, previewing and applying a roster."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
