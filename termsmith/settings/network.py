"""The names under which browsers reach the server."""

import os

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS += os.environ.get("TERMSMITH_ALLOWED_HOSTS", "").replace(",", " ").split()

# Cookies ignore the port, and other Django tools on this machine use the default names.
SESSION_COOKIE_NAME = "termsmith_session"
CSRF_COOKIE_NAME = "termsmith_csrf"
