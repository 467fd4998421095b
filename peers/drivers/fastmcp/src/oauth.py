"""FastMCP's OAuth providers, with a user who needs no browser."""

from urllib.parse import urlsplit

import httpx2
from fastmcp.client import auth
from fastmcp.client.auth.client_credentials import SignedJWTParameters
from mcp.shared.auth import AuthorizationCodeResult

from common.browser import granted, redirect_from
from common.protocol import Json, Unsupported

FEATURES = [
    "oauth",
    "oauth-pre-registered",
    "oauth-client-metadata",
    "oauth-client-secret",
    "oauth-private-key-jwt",
    "oauth-issuer-binding",
]


class Headless(auth.OAuth):
    redirect = ""

    async def redirect_handler(self, authorization_url: str) -> None:
        self.redirect = await redirect_from(authorization_url, httpx2.AsyncClient())

    async def callback_handler(self) -> AuthorizationCodeResult:
        return AuthorizationCodeResult.model_validate(granted(self.redirect))


def interactive(url: str, credentials: Json) -> auth.OAuth:
    callback = urlsplit(credentials["redirect_uri"])
    if (callback.scheme, callback.hostname, callback.path) != ("http", "localhost", "/callback"):
        raise Unsupported("a redirect URI other than http://localhost:PORT/callback")
    members = credentials.keys() & {"client_metadata_url", "client_id", "client_secret", "issuer"}
    known = {key: credentials[key] for key in members}
    if "client_secret" in known:
        # The application has to say how its client was registered, and this is RFC 7591's default.
        known["additional_client_metadata"] = {"token_endpoint_auth_method": "client_secret_basic"}
    return Headless(url, callback_port=callback.port, **known)


def unattended(url: str, credentials: Json) -> httpx2.Auth:
    client, issuer = credentials["client_id"], credentials["issuer"]
    if "private_key_pem" not in credentials:
        secret = credentials["client_secret"]
        return auth.ClientCredentialsOAuthProvider(url, client_id=client, client_secret=secret, issuer=issuer)
    signer = SignedJWTParameters(
        issuer=client,
        subject=client,
        signing_key=credentials["private_key_pem"],
        signing_algorithm=credentials.get("signing_algorithm", "ES256"),
    ).create_assertion_provider()
    return auth.PrivateKeyJWTOAuthProvider(url, client_id=client, assertion_provider=signer, issuer=issuer)


def new_auth(settings: Json) -> httpx2.Auth | None:
    if "credentials" not in settings:
        return None
    url, credentials = settings["url"], settings["credentials"]
    if credentials["grant"] == "authorization_code":
        return interactive(url, credentials)
    if credentials["grant"] == "client_credentials":
        return unattended(url, credentials)
    raise Unsupported(f"the grant {credentials['grant']}")
