"""The real settings, with some views that a test can hold up."""

from mvsim.settings import *  # noqa: F403

ROOT_URLCONF = "tests.serving.urls"
