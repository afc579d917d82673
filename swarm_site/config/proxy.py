"""Settings for an app that people reach through a proxy. An https address turns on all that TLS allows."""

import os
import re
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

SWARM_PUBLIC_URL = os.environ.get("SWARM_PUBLIC_URL", "").strip().rstrip("/").lower()
if not re.fullmatch(r"|https?://([\w.-]+|\[[0-9a-f:]+\])(:\d{1,5})?", SWARM_PUBLIC_URL):
    raise ImproperlyConfigured(
        f"SWARM_PUBLIC_URL is {SWARM_PUBLIC_URL!r}. Set it to an address with no path, such as https://swarm.example.com."
    )
_behind_tls = SWARM_PUBLIC_URL.startswith("https:")

public_hosts = [re.sub(r":\d+$", "", urlsplit(SWARM_PUBLIC_URL).netloc)] if SWARM_PUBLIC_URL else []
CSRF_TRUSTED_ORIGINS = [SWARM_PUBLIC_URL] if SWARM_PUBLIC_URL else []
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if _behind_tls else None
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _behind_tls
SECURE_SSL_HOST = urlsplit(SWARM_PUBLIC_URL).netloc or None
SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics/?$"]  # Their callers do not come through the proxy.
SECURE_HSTS_SECONDS = 30 * 24 * 3600 * _behind_tls
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = _behind_tls
