"""The user of an authorization code flow."""

from typing import Any
from urllib.parse import parse_qsl, urlsplit


async def redirect_from(url: str, http: Any) -> str:
    """Where the authorization endpoint sends the browser. `http` is a new client of httpx or of httpx2."""
    async with http:
        response = await http.get(url, timeout=30)
    if "location" not in response.headers:
        raise RuntimeError(f"The authorization endpoint answered {response.status_code}, with no redirect")
    return str(response.headers["location"])


def granted(redirect: str) -> dict[str, str]:
    """The query of a redirect, for the SDKs that take nothing of one without a code."""
    query = dict(parse_qsl(urlsplit(redirect).query, keep_blank_values=True))
    if "code" not in query:
        raise RuntimeError("The redirect has no code")
    return query
