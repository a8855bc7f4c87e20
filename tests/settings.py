"""The real settings, with a data folder of their own."""

import atexit
import os
import shutil
import tempfile

from tests import postgres

_folder = tempfile.mkdtemp(prefix="mvsim-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
for _name in [name for name in os.environ if name.startswith("MVSIM_") or name in ("DATABASE_URL", "EMAIL_URL")]:
    del os.environ[_name]
os.environ["MVSIM_DATA_DIR"] = _folder
if postgres.SERVER_URL:
    os.environ[postgres.VARIABLE] = os.environ["DATABASE_URL"] = postgres.SERVER_URL

from mvsim.settings import *  # noqa: E402, F403
from mvsim.settings import DATABASES  # noqa: E402

if postgres.SERVER_URL:
    del os.environ["DATABASE_URL"]
    DATABASES["default"]["TEST"] = {"NAME": postgres.unused_name()}
else:
    # A file, as in real use: a database in memory locks differently.
    DATABASES["default"]["TEST"] = {"NAME": os.path.join(_folder, "test.sqlite3")}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Every test client would otherwise list all the static files before its first request.
WHITENOISE_AUTOREFRESH = True
