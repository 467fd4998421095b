"""The SDK's `mcp.client.oauth`, with the steps that it leaves to an application."""

import time
from functools import partial
from uuid import uuid4

import httpx2
import jwt
from mcp.client import oauth

from common.browser import redirect_from
from common.protocol import Json, Unsupported

FEATURES = [
    "oauth",
    "oauth-pre-registered",
    "oauth-client-metadata",
    "oauth-client-secret",
    "oauth-private-key-jwt",
    "oauth-enterprise",
    "oauth-issuer-binding",
    "oauth-callback",
]


async def authorize(auth: oauth.UserAuth, challenge: oauth.Challenge | None) -> None:
    request = await auth.start_authorization(challenge)
    await auth.finish_authorization(await redirect_from(request.url, httpx2.AsyncClient()))


async def sign(credentials: Json, audience: str) -> str:
    client, now = credentials["client_id"], int(time.time())
    claims = {"iss": client, "sub": client, "aud": audience, "iat": now, "exp": now + 60, "jti": uuid4().hex}
    return jwt.encode(claims, credentials["private_key_pem"], credentials.get("signing_algorithm", "ES256"))


async def exchange(credentials: Json, context: oauth.GrantContext) -> str:
    """Trades the user's ID token for an assertion at the identity provider."""
    form = {
        "grant_type": "urn:ietf:params:oauth:grant-type:token-exchange",
        "requested_token_type": "urn:ietf:params:oauth:token-type:id-jag",
        "subject_token_type": "urn:ietf:params:oauth:token-type:id_token",
        "subject_token": credentials["idp_id_token"],
        "client_id": credentials["idp_client_id"],
        "audience": context.issuer,
        "resource": context.resource,
    }
    async with httpx2.AsyncClient() as http:
        response = await http.post(credentials["idp_token_endpoint"], data=form)
    return str(response.raise_for_status().json()["access_token"])


def registered(credentials: Json) -> oauth.RegisteredClient | None:
    if "client_id" not in credentials:
        return None
    return oauth.RegisteredClient(
        issuer=credentials["issuer"],
        client_id=credentials["client_id"],
        client_secret=credentials.get("client_secret"),
        assertion_provider=partial(sign, credentials) if "private_key_pem" in credentials else None,
    )


def server_settings(credentials: Json) -> oauth.ServerSettings:
    client = registered(credentials)
    match credentials["grant"]:
        case "authorization_code":
            # The SDK would rather have the issuer's hash in the redirect URI, but mcpspar has registered this one.
            redirect_uri = credentials["redirect_uri"]
            return oauth.ServerSettings(client=client, redirect_uri=redirect_uri, allow_fixed_redirect_uri=True)
        case "client_credentials":
            return oauth.ServerSettings(client=client, grant=oauth.client_credentials, scopes=[])
        case "enterprise":
            grant = oauth.jwt_bearer(partial(exchange, credentials))
            return oauth.ServerSettings(client=client, grant=grant, scopes=[])
    raise Unsupported(f"the grant {credentials['grant']}")


def new_auth(settings: Json) -> httpx2.Auth | None:
    if "credentials" not in settings:
        return None
    url, credentials = settings["url"], settings["credentials"]
    application = oauth.OAuthApp(
        "mcpspar driver",
        store=oauth.InMemoryOAuthStore(),
        authorization_handler=authorize,
        client_metadata_url=credentials.get("client_metadata_url"),
        server_settings={url: server_settings(credentials)},
    )
    return application.auth(url, user_id="user")
