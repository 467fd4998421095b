// The protected mode. The challenges and the metadata are the SDK's; it leaves checking a token to us.
import {
  getOAuthProtectedResourceMetadataUrl,
  OAuthError,
  OAuthErrorCode,
  oauthMetadataResponse,
  requireBearerAuth,
} from "@modelcontextprotocol/server";
import { createRemoteJWKSet, jwtVerify } from "jose";

/** @import { OAuthTokenVerifier } from "@modelcontextprotocol/server" */
/** @import { Handler } from "./http.js" */

const SCOPES = ["mcp"];

/**
 * The keys are fetched with the first token, since the issuer may start after this server.
 * @param {URL} endpoint
 * @param {string} issuer
 * @returns {OAuthTokenVerifier}
 */
function newVerifier(endpoint, issuer) {
  const keys = createRemoteJWKSet(new URL(`${issuer}/jwks`));
  const expected = {
    issuer,
    audience: endpoint.href,
    typ: "at+jwt",
    algorithms: ["RS256", "ES256"],
  };
  return {
    async verifyAccessToken(token) {
      const { payload } = await jwtVerify(token, keys, expected).catch((cause) => {
        throw new OAuthError(OAuthErrorCode.InvalidToken, cause.message);
      });
      return {
        token,
        clientId: String(payload.client_id),
        scopes: typeof payload.scope === "string" ? payload.scope.split(" ") : [],
        expiresAt: payload.exp,
      };
    },
  };
}

/**
 * @param {Handler} serve
 * @param {URL} endpoint
 * @param {string} issuer
 * @returns {Handler}
 */
export function protect(serve, endpoint, issuer) {
  const resourceMetadataUrl = getOAuthProtectedResourceMetadataUrl(endpoint);
  const verifier = newVerifier(endpoint, issuer);
  const admit = requireBearerAuth({ verifier, requiredScopes: SCOPES, resourceMetadataUrl });
  const metadata = {
    resourceServerUrl: endpoint,
    scopesSupported: SCOPES,
    oauthMetadata: {
      issuer,
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
      response_types_supported: ["code"],
    },
  };
  return async (request) => {
    const { pathname } = new URL(request.url);
    if (pathname === new URL(resourceMetadataUrl).pathname) {
      return oauthMetadataResponse(request, metadata) ?? serve(request);
    }
    if (pathname !== endpoint.pathname) {
      return serve(request);
    }
    const authInfo = await admit(request);
    return authInfo instanceof Response ? authInfo : serve(request, { authInfo });
  };
}
