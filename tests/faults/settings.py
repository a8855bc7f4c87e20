"""The real settings, for a server that gives up on a lock soon."""

from mvsim.settings import *  # noqa: F403
from mvsim.settings import DATABASES

_options = DATABASES["default"]["OPTIONS"]
_options.update({"timeout": 2} if "timeout" in _options else {"options": "-c lock_timeout=2s"})
