"""What the SDKs' OAuth support leaves to an application: a store, and a user with a browser."""

from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from mcp.client.auth import OAuthClientProvider
from mcp.client.auth.extensions.client_credentials import (
    ClientCredentialsOAuthProvider,
    PrivateKeyJWTOAuthProvider,
    SignedJWTParameters,
)
from mcp.shared.auth import OAuthClientInformationFull, OAuthClientMetadata, OAuthToken

import sdk
from common.protocol import Json, Unsupported

BROWSER_SECONDS = 30
LOOPBACK = ("localhost", "127.0.0.1", "::1")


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
    def __init__(self) -> None:
        self.query: dict[str, str] = {}

    async def visit(self, url: str) -> None:
        """Keeps the query of the redirect, which is not followed."""
        async with sdk.httpx.AsyncClient(timeout=BROWSER_SECONDS) as http:
            response = await http.get(url)
        if "location" not in response.headers:
            raise RuntimeError(f"The authorization endpoint answered {response.status_code}, with no redirect")
        self.query = dict(parse_qsl(urlsplit(response.headers["location"]).query, keep_blank_values=True))

    async def callback(self) -> sdk.Callback:
        if "code" not in self.query:
            raise RuntimeError("The redirect has no code")
        return sdk.callback(self.query)


def interactive(url: str, credentials: Json) -> OAuthClientProvider:
    metadata: Json = {"client_name": "mcpspar driver", "redirect_uris": [credentials["redirect_uri"]]}
    # The SDK 2.x says "native" unless the application tells it otherwise, and 1.x ignores this.
    if urlsplit(credentials["redirect_uri"]).hostname not in LOOPBACK:
        metadata["application_type"] = "web"
    store, browser = Store(), Browser()
    if "client_id" in credentials:
        known = {key: value for key, value in credentials.items() if key in ("client_id", "client_secret", "issuer")}
        # The SDKs take the method from the registration, and this is RFC 7591's default.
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
    client_id = credentials["client_id"]
    if "private_key_pem" not in credentials:
        return ClientCredentialsOAuthProvider(url, Store(), client_id, credentials["client_secret"])
    signer = SignedJWTParameters(
        issuer=client_id,
        subject=client_id,
        signing_key=credentials["private_key_pem"],
        signing_algorithm=credentials.get("signing_algorithm", "ES256"),
    )
    return PrivateKeyJWTOAuthProvider(url, Store(), client_id, signer.create_assertion_provider())


def new_auth(url: str, credentials: Json) -> OAuthClientProvider:
    if credentials["grant"] == "authorization_code":
        return interactive(url, credentials)
    if credentials["grant"] == "client_credentials":
        return unattended(url, credentials)
    raise Unsupported(f"the grant {credentials['grant']}")
