"""The CA certificates to trust: those that the user names, or else Mozilla's and the system's, like pip."""

import os
import re
import ssl
from contextlib import suppress
from functools import cache
from pathlib import Path

import certifi

from harness.errors import InputError

# Where distributions keep their bundle. A Python that was built elsewhere does not know.
SYSTEM_BUNDLES = (
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
    "/etc/pki/tls/cert.pem",
    "/etc/ssl/ca-bundle.pem",
    "/etc/ssl/cert.pem",
)
CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----")


@cache
def trusted_certificates(named: str | None) -> bytes:
    """As one bundle, since that is what both requests and a uv in a container can take."""
    defaults = ssl.get_default_verify_paths()
    folders = os.environ.get("SSL_CERT_DIR", defaults.openssl_capath).split(os.pathsep)
    places = [named] if named else [certifi.where(), defaults.openssl_cafile, *SYSTEM_BUNDLES, *folders]
    found: list[bytes] = []
    for place in map(Path, filter(None, places)):
        # OpenSSL finds the certificates in a folder by the hashes in their names.
        for file in place.glob("????????.[0-9]") if os.path.isdir(place) else [place]:
            with suppress(OSError):
                found += CERTIFICATE.findall(file.read_bytes())
    if not found:
        raise InputError(f"{named}: no CA certificate can be read there")
    return b"\n".join(dict.fromkeys(found))
