import signal

import pytest


@pytest.fixture
def ctrl_c():
    """A suite that a script starts in the background ignores Ctrl-C, and so would its children."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)
