"""The protected mode. The challenges and the metadata are the official SDK's; it leaves checking a token to us."""

import anyio.to_thread
import jwt
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings

from common.hosting import Endpoint
from common.protocol import Json


class Verifier:
    def __init__(self, issuer: str, resource: str) -> None:
        self.issuer = issuer
        self.resource = resource
        self.keys = jwt.PyJWKClient(f"{issuer}/jwks")

    async def verify_token(self, token: str) -> AccessToken | None:
        try:
            key = await anyio.to_thread.run_sync(self.keys.get_signing_key_from_jwt, token)
            # The SDK compares one audience with its own URL.
            claims = jwt.decode(token, key, ["RS256", "ES256"], {"verify_aud": False}, issuer=self.issuer)
        except jwt.PyJWTError:
            return None
        if jwt.get_unverified_header(token).get("typ") != "at+jwt":
            return None
        audience = claims.get("aud")
        if isinstance(audience, list):
            audience = self.resource if self.resource in audience else None
        return AccessToken(
            token=token,
            client_id=claims["client_id"],
            scopes=claims.get("scope", "").split(),
            expires_at=claims.get("exp"),
            resource=audience,
            subject=claims.get("sub"),
        )


def protection(endpoint: Endpoint | None) -> Json:
    """The options that protect a server, if it has an issuer."""
    if not (endpoint and endpoint.issuer):
        return {}
    resource = f"{endpoint.origin}/mcp"
    settings = {
        "issuer_url": endpoint.issuer,
        "resource_server_url": resource,
        "required_scopes": ["mcp"],
        "scopes_supported": ["mcp"],
        "validate_token_resource": True,
    }
    return {"auth": AuthSettings.model_validate(settings), "token_verifier": Verifier(endpoint.issuer, resource)}
