"""What the SDK's OAuth support leaves to an application: a store, and a user with a browser."""

from dataclasses import dataclass

import httpx
from mcp.client.auth import OAuthClientProvider
from mcp.client.auth.extensions.client_credentials import (
    ClientCredentialsOAuthProvider,
    PrivateKeyJWTOAuthProvider,
    SignedJWTParameters,
)
from mcp.shared.auth import OAuthClientInformationFull, OAuthClientMetadata, OAuthToken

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


@dataclass
class Store:
    client: OAuthClientInformationFull | None = None
    tokens: OAuthToken | None = None

    async def get_tokens(self) -> OAuthToken | None:
        return self.tokens

    async def set_tokens(self, tokens: OAuthToken) -> None:
        self.tokens = tokens

    async def get_client_info(self) -> OAuthClientInformationFull | None:
        return self.client

    async def set_client_info(self, client_info: OAuthClientInformationFull) -> None:
        self.client = client_info


class Browser:
    redirect = ""

    async def visit(self, url: str) -> None:
        self.redirect = await redirect_from(url, httpx.AsyncClient())

    async def callback(self) -> tuple[str, str | None]:
        query = granted(self.redirect)
        return query["code"], query.get("state")


def interactive(url: str, credentials: Json) -> OAuthClientProvider:
    metadata: Json = {"client_name": "mcpspar driver", "redirect_uris": [credentials["redirect_uri"]]}
    store, browser = Store(), Browser()
    if "client_id" in credentials:
        known = {key: value for key, value in credentials.items() if key in ("client_id", "client_secret", "issuer")}
        # The SDK takes the method from the registration, and this is RFC 7591's default.
        method = "client_secret_basic" if "client_secret" in known else "none"
        registration: Json = {**metadata, **known, "token_endpoint_auth_method": method}
        store.client = OAuthClientInformationFull.model_validate(registration)
    return OAuthClientProvider(
        url,
        OAuthClientMetadata.model_validate(metadata),
        store,
        browser.visit,
        browser.callback,
        client_metadata_url=credentials.get("client_metadata_url"),
    )


def unattended(url: str, credentials: Json) -> OAuthClientProvider:
    client_id, issuer = credentials["client_id"], credentials["issuer"]
    if "private_key_pem" not in credentials:
        return ClientCredentialsOAuthProvider(url, Store(), client_id, credentials["client_secret"], issuer=issuer)
    signer = SignedJWTParameters(
        issuer=client_id,
        subject=client_id,
        signing_key=credentials["private_key_pem"],
        signing_algorithm=credentials.get("signing_algorithm", "ES256"),
    )
    return PrivateKeyJWTOAuthProvider(url, Store(), client_id, signer.create_assertion_provider(), issuer=issuer)


def new_auth(settings: Json) -> OAuthClientProvider | None:
    if "credentials" not in settings:
        return None
    url, credentials = settings["url"], settings["credentials"]
    if credentials["grant"] == "authorization_code":
        return interactive(url, credentials)
    if credentials["grant"] == "client_credentials":
        return unattended(url, credentials)
    raise Unsupported(f"the grant {credentials['grant']}")
