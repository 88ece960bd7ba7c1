"""The certificates that HTTPS requests trust."""

import ssl

import certifi


def tls_context() -> ssl.SSLContext:
    """The system's certificates, and certifi's: an executable may not find the system's."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context
