from pathlib import Path

import django_stubs_ext
import environ
from csp.constants import NONCE, NONE, SELF

from editor.graph.schema import MAX_BYTES
from swarm_site.config import proxy, services
from swarm_site.config.environment import dollar_amount, limit, whole_number
from swarm_site.config.home import data_folder
from swarm_site.config.monitoring import *  # noqa: F403
from swarm_site.config.proxy import *  # noqa: F403

django_stubs_ext.monkeypatch()  # Lets annotations such as ModelAdmin[Run] be evaluated.
env = environ.Env()

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the pages inside the package; a checkout keeps them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

SWARM_HOME = data_folder()
SWARM_TOKEN_BUDGET = whole_number("SWARM_TOKEN_BUDGET", 5_000_000)
SWARM_USD_BUDGET = dollar_amount("SWARM_USD_BUDGET", 50)
SWARM_PROVIDER_LIMITS = {  # For the provider that the environment describes.
    "concurrency": limit("SWARM_CALLS_AT_ONCE"),
    "requests_per_minute": limit("SWARM_REQUESTS_PER_MINUTE"),
    "tokens_per_minute": limit("SWARM_TOKENS_PER_MINUTE"),
}
SWARM_TOOL_CONCURRENCY = whole_number("SWARM_TOOL_CONCURRENCY", 4)
SWARM_SHELL_MEMORY_MB = whole_number("SWARM_SHELL_MEMORY_MB", 2048)
SWARM_KEEP_RUNS_DAYS = limit("SWARM_KEEP_RUNS_DAYS")
SWARM_KNOWN_TOOLS = "runs.tools.registry.known_names"
SWARM_WORKER_RUNS = whole_number("SWARM_WORKER_RUNS", 200)
SWARM_DRAIN_SECONDS = whole_number("SWARM_DRAIN_SECONDS", 25)
MEDIA_ROOT = services.files_folder(SWARM_HOME)  # Artifacts. No URL serves this folder.
STORAGES = services.storages()

SECRET_KEY = services.shared_secret_key(SWARM_HOME)
SWARM_KEY_FINGERPRINT = services.key_fingerprint(SECRET_KEY)
DEBUG = False
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *proxy.public_hosts,
    *env.list("SWARM_ALLOWED_HOSTS", default=[]),
]

INSTALLED_APPS = [
    "swarm_site",  # First, so that its runserver command wins.
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_filters",
    "drf_spectacular",
    "knox",
    "swarm_site.accounts",
    "editor",
    "runs",
]
MIDDLEWARE = [
    "servestatic.middleware.ServeStaticMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "swarm_site.outages.OutageMiddleware",
    "swarm_site.middleware.on_one_thread",
]
ROOT_URLCONF = "swarm_site.urls"
ASGI_APPLICATION = "swarm_site.asgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "swarm_site.pages.front_end",
            ]
        },
    }
]

DATABASES = {"default": services.database(SWARM_HOME)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
SWARM_REDIS_URL = services.redis_url()
SWARM_REDIS_OPTIONS = services.REDIS_OPTIONS
CHANNEL_LAYERS = {"default": services.channel_layer(SWARM_REDIS_URL, SWARM_KEY_FINGERPRINT)}
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
FRONT_END = ASSETS / "static" / "dist"
STATICFILES_DIRS = [FRONT_END]
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_IMMUTABLE_FILE_TEST = r"^/static/assets/"  # Vite names these after their content.

AUTHENTICATION_BACKENDS = ["django.contrib.auth.backends.ModelBackend", "sesame.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]
LOGIN_URL = "/login/"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = LOGIN_URL
SESAME_ONE_TIME = True
SESAME_MAX_AGE = 3600
# Cookies ignore the port, so Django's default names would clash with other apps on localhost.
SESSION_COOKIE_NAME = "swarm_session"
CSRF_COOKIE_NAME = "swarm_csrf"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "style-src": [SELF, NONCE],
        "img-src": [SELF, "data:", "blob:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}
DATA_UPLOAD_MAX_MEMORY_SIZE = MAX_BYTES + 1024 * 1024

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "knox.auth.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "editor.api.errors.handle_exception",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
KNOX_TOKEN_MODEL = "knox.AuthToken"  # Migrations name it by this setting.
REST_KNOX = {"AUTH_HEADER_PREFIX": "Bearer", "TOKEN_TTL": None}
SPECTACULAR_SETTINGS = {
    "TITLE": "Swarm Canvas",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "ENUM_NAME_OVERRIDES": {
        "FileKind": ["document", "table", "archive"],
        "ToolServerKind": ["stdio", "http", "searxng"],
    },
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": ["drf_spectacular.hooks.postprocess_schema_enums", "swarm_site.openapi.complete"],
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
}
