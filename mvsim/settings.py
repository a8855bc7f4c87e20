"""Settings, from the environment. docs/site/running.md lists the variables."""

import re
from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import environ
from django.core.exceptions import ImproperlyConfigured

from mvsim.campus_settings import cas_server, cas_version, course_string_mapper
from mvsim.locations import ASSETS, data_folder, edition_of, package_folder, presenters_folders, stored_secret_key
from mvsim.logs import logging_settings
from mvsim.production_settings import host_of, site_url, trusted_proxies

env = environ.Env()

MVSIM_DATA_DIR = data_folder()
MVSIM_EVENTS_CSV = Path(env.str("MVSIM_EVENTS_CSV", "") or ASSETS / "events.csv")
# Whose events that file holds. Every other engine and version has its own `events_file`.
MVSIM_EVENTS_ENGINE = ("village", 1)
MVSIM_DEFORM_TEMPLATES = ASSETS / "deform_templates"
MVSIM_DOCS = ASSETS / "docs"
# Only `mvsim serve --demo` turns this on, so that no stray environment variable can.
MVSIM_DEMO = False

DEBUG = env.bool("MVSIM_DEBUG", False)
SECRET_KEY = env.str("MVSIM_SECRET_KEY", "") or stored_secret_key(MVSIM_DATA_DIR)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("MVSIM_ALLOWED_HOSTS", default=[])]

# A public address means production: HTTPS only, behind a proxy. docs/site/sign-in.md says what follows from it.
MVSIM_SITE_URL = site_url(env.str("MVSIM_SITE_URL", ""))
MVSIM_TRUSTED_PROXY = trusted_proxies(env.str("MVSIM_TRUSTED_PROXY", ""))
if MVSIM_SITE_URL:
    if DEBUG:
        raise ImproperlyConfigured("MVSIM_DEBUG would show the site's insides to everyone at MVSIM_SITE_URL.")
    ALLOWED_HOSTS.append(host_of(MVSIM_SITE_URL))
    CSRF_TRUSTED_ORIGINS = [
        MVSIM_SITE_URL,
        *(f"https://{name}" for name in env.list("MVSIM_ALLOWED_HOSTS", default=[])),
    ]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    # Browsers' preload list takes only a whole domain, which is its owner's to pledge.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "main.apps.CourseAffilsConfig",
    "main.apps.MainConfig",
    "main.campus",
]
MIDDLEWARE = [
    "main.web.proxy.public_request",
    "django.middleware.security.SecurityMiddleware",
    "main.live.polling.answer_polls",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "main.operations.activity.log_requests",
    "main.web.middleware.content_security_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "main.web.zones.ReadersZone",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "main.web.middleware.CostlyRequests",
    "main.web.archived.RefusalPage",
    "axes.middleware.AxesMiddleware",
    "main.web.outages.ExplainMissingEngine",
    "main.web.nul_characters.RefuseNul",
]
ROOT_URLCONF = "mvsim.urls"
WSGI_APPLICATION = "mvsim.wsgi.application"

_CONTEXT = ["django.contrib.auth.context_processors.auth", "django.contrib.messages.context_processors.messages"]
TEMPLATES = [
    # The site's pages use Jinja for its macros and its speed; Django's own engine serves the admin.
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [ASSETS / "templates", *presenters_folders("templates")],
        "OPTIONS": {"environment": "main.web.templating.environment", "context_processors": _CONTEXT},
    },
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {"context_processors": ["django.template.context_processors.request", *_CONTEXT]},
    },
]

_bootstrap = package_folder("deform") / "static" / "css"
_static = [ASSETS / "static", *presenters_folders("static")]
STATICFILES_DIRS = [*_static, ("deform/css", _bootstrap)]
# The address changes when any file does, so browsers may keep the files and never ask again.
_static_files = [file for folder in _static for file in folder.rglob("*")]
STATIC_URL = f"/static/{edition_of([*_static_files, _bootstrap / 'bootstrap.min.css'])}/"
WHITENOISE_MAX_AGE = 0 if DEBUG else 365 * 24 * 3600
WHITENOISE_USE_FINDERS = True

DATABASES: dict[str, dict[str, Any]] = {
    "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": MVSIM_DATA_DIR / "mvsim.sqlite3"}
}
if _url := env.str("DATABASE_URL", ""):
    if _url.partition("://")[0] not in env.DB_SCHEMES:
        raise ImproperlyConfigured("DATABASE_URL must begin with a kind of database, such as sqlite:// or postgres://.")
    DATABASES["default"] = env.db_url_config(_url)
    if "postgresql" in DATABASES["default"]["ENGINE"] and not find_spec("psycopg"):
        raise ImproperlyConfigured("DATABASE_URL needs the postgres extra, which is missing: pip install '.[postgres]'")
DATABASES["default"].setdefault("CONN_MAX_AGE", 600)
if DATABASES["default"]["ENGINE"] == "django.db.backends.sqlite3":
    # Without all three, simultaneous turns fail with "database is locked".
    DATABASES["default"]["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL",
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
    }
elif "postgresql" in DATABASES["default"]["ENGINE"]:
    # PostgreSQL would wait for ever, and a restart of it would cost each thread one request.
    DATABASES["default"].setdefault("CONN_HEALTH_CHECKS", True)
    _patience = {"connect_timeout": 10, "options": "-c lock_timeout=20s"}
    # Planning a turn's queries afresh each time costs more than running them.
    _planning = {"server_side_binding": True, "prepare_threshold": 5}
    DATABASES["default"]["OPTIONS"] = _patience | _planning | DATABASES["default"].get("OPTIONS", {})
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
FIXTURE_DIRS = [ASSETS / "fixtures"]

MVSIM_SCHEDULER = env.str("MVSIM_SCHEDULER", "")

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
    "main.demo.DemoBackend",
]
PASSWORD_HASHERS = ["main.accounts.passwords.Argon2", "django.contrib.auth.hashers.PBKDF2PasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "home"
# Locking by address alone would shut out a whole classroom.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "main.web.throttles.client_network"
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=5)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
CSRF_FAILURE_VIEW = "main.web.errors.csrf_failure"

# Only django-cas-ng's client is used. Its backend would sign a campus user called admin in as our admin.
CAS_SERVER_URL = cas_server(env.str("MVSIM_CAS_URL", ""))
CAS_VERSION = cas_version(env.str("MVSIM_CAS_VERSION", "") or "3")
CAS_AFFILIATIONS_KEY = env.str("MVSIM_CAS_AFFILIATIONS", "") or "affiliation"
# courseaffils asks whether this is defined, and fails on None.
if _mapper := env.str("MVSIM_COURSESTRING_MAPPER", ""):
    COURSEAFFILS_COURSESTRING_MAPPER = course_string_mapper(_mapper)

DATA_UPLOAD_MAX_MEMORY_SIZE = 1_000_000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000

_mail = env.str("EMAIL_URL", "") or "consolemail://"
if _mail.partition("://")[0] not in env.EMAIL_SCHEMES:
    raise ImproperlyConfigured("EMAIL_URL must begin with a way to send mail, such as smtp+tls://.")
vars().update(env.email_url_config(_mail))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.str("MVSIM_FROM_EMAIL", "mvsim@localhost")

LANGUAGE_CODE = env.str("MVSIM_LANGUAGE", "en")
LOCALE_PATHS = [MVSIM_DATA_DIR / "locale"]
if not re.fullmatch(r"[a-z]{2,3}(-[a-z0-9]+)?", LANGUAGE_CODE):
    raise ImproperlyConfigured("MVSIM_LANGUAGE must be a language's code, such as fr or pt-br.")
TIME_ZONE = env.str("MVSIM_TIME_ZONE", "UTC")
try:
    ZoneInfo(TIME_ZONE)
except (KeyError, OSError, ValueError):
    raise ImproperlyConfigured("MVSIM_TIME_ZONE must name a time zone, such as Europe/Paris.") from None

LOGGING = logging_settings(env.str("MVSIM_LOG_LEVEL", ""))
