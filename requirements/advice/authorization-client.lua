-- Advice on a client's part in OAuth.

advice "auth:authorization-request auth:token-request" {
  harm = "outage",
  matters = "An issuer that keeps to OAuth refuses the request, so the user cannot sign in.",
  mend = "Build the request with an OAuth library, and add parameters through a URL or form encoder.",
}

advice "auth:binding" {
  harm = "security",
  matters = "A server that names an issuer of its own choosing is handed credentials that are good "
    .. "elsewhere.",
  mend = "Store client IDs, secrets and tokens under their issuer, and look them up by the issuer that "
    .. "is in use.",
}

advice "auth:binding:registers-again" {
  harm = "outage",
  matters = "When the server changes its issuer, the user cannot sign in until the stored registration is "
    .. "deleted.",
  mend = "Compare the issuer with that of the stored registration, and register anew if it differs.",
}

advice "auth:challenge:understood" {
  harm = "compatibility",
  matters = "Against a server or gateway that spells its challenge otherwise, sign-in never starts, or "
    .. "starts with the wrong metadata or scopes.",
  mend = "Read WWW-Authenticate with a parser of HTTP's grammar, not with a regular expression: several "
    .. "challenges, any case, spaces, quoted commas.",
}

advice "auth:client-credentials auth:enterprise" {
  harm = "outage",
  matters = "A deployment that relies on this grant gets no token, and so cannot use the server.",
  mend = "Compare the token request in the transcript with the grant's specification, and send the "
    .. "member that is named.",
}

advice "auth:credentials auth:documents" {
  harm = "compatibility",
  matters = "Sign-in works with some issuers and fails with others that are just as correct.",
  mend = "Demand only the members that OAuth requires, overlook unknown ones, and pass identifiers on "
    .. "as they are, with no limit on length.",
}

advice "auth:discovery" {
  harm = "outage",
  matters = "The client does not find the issuer of a server that publishes it in this way, so the user "
    .. "cannot sign in.",
  mend = "Take the metadata address from the challenge if it has one. Otherwise try each well-known "
    .. "address in the specification's order, and use what the first answer says.",
}

advice "auth:discovery:base-url auth:discovery:default-endpoints" {
  harm = "compatibility",
  matters = "The user cannot sign in to a server of 2025-03-26, which has no resource metadata.",
  mend = "If there is no resource metadata, look for the issuer's at the root of the server's origin, "
    .. "and failing that use the default paths there.",
}

advice "auth:discovery:issuer-must-match auth:discovery:resource-must-match" {
  harm = "security",
  matters = "Metadata that speaks for another party can steer the user's sign-in, and the token, to an "
    .. "attacker.",
  mend = "Compare the issuer or resource in the document with the one that was looked up, and stop if "
    .. "they differ. Do not normalize an issuer.",
}

advice "auth:discovery:version-header" {
  harm = "convention",
  matters = "A server cannot fit its metadata to the client's revision.",
  mend = "Send MCP-Protocol-Version with the request for metadata too.",
}

advice "auth:endpoints" {
  harm = "compatibility",
  matters = "Sign-in fails with an issuer whose addresses have a query or a final slash, as those of some "
    .. "tenants do.",
  mend = "Parse the address, and append parameters to the query that it has. Do not join strings with a "
    .. "question mark.",
}

advice "auth:iss" {
  harm = "security",
  matters = "In a mix-up attack, one issuer gets a code, or has a text shown to the user, in the name of "
    .. "another.",
  mend = "Before anything else in the redirect is used, compare iss with the issuer as plain strings. "
    .. "Refuse a missing one if the metadata promised it.",
}

advice "auth:iss:proceeds" {
  harm = "outage",
  matters = "A correct sign-in is thrown away, so the user cannot connect.",
  mend = "Refuse only an iss that differs, or one that the metadata promised and is missing.",
}

advice "auth:pkce" {
  harm = "security",
  matters = "Whoever intercepts the authorization code can redeem it for the user's token.",
  mend = "Make a new random verifier for each authorization, send its S256 challenge, and send the "
    .. "verifier with the code.",
}

advice "auth:pkce:support-verified" {
  harm = "security",
  matters = "An issuer without PKCE overlooks the challenge, so an intercepted code can be redeemed and "
    .. "nobody notices.",
  mend = "Stop with an error if the issuer's metadata has no code_challenge_methods_supported.",
}

advice "auth:redirect" {
  harm = "outage",
  matters = "The issuer refuses the redirect address, so the user cannot sign in.",
  mend = "Keep one redirect URI, and use that very string in the registration, the authorization "
    .. "request and the token request.",
}

advice "auth:redirect:loopback-or-https" {
  harm = "security",
  matters = "The authorization code crosses the network in the clear.",
  mend = "Redirect to a loopback address, or to an https one.",
}

advice "auth:refresh auth:renewal" {
  harm = "outage",
  matters = "Once the first token has run out, calls fail or the user has to sign in again.",
  mend = "Store the refresh token only when a response has one, replacing the old. On each 401 refresh "
    .. "if there is one, and authorize anew if there is none or it is refused.",
}

advice "auth:refresh:confidential" {
  harm = "security",
  matters = "Whoever sees the refresh token can get new access tokens for as long as it lives.",
  mend = "Send it only in the body of a POST to the token endpoint of the issuer that gave it.",
}

advice "auth:refresh:grant-registered" {
  harm = "compatibility",
  matters = "An issuer that enforces registered grants gives no refresh token, or refuses its use.",
  mend = "Add refresh_token to grant_types in the client's metadata.",
}

advice "auth:registration" {
  harm = "outage",
  matters = "The client ends up with no client ID that the issuer takes, so the user cannot sign in.",
  mend = "Use configured credentials first, then a metadata document's https URL if the issuer "
    .. "advertises that, and then dynamic registration.",
}

advice "auth:registration:priority" {
  harm = "compatibility",
  matters = "The user signs in as another client than the one that was set up, without what was granted to "
    .. "that.",
}

advice "auth:registration:application-type auth:registration:native-type auth:registration:web-type" {
  harm = "compatibility",
  matters = "An OpenID issuer applies the wrong rules to the redirect URIs, and may refuse the "
    .. "registration.",
  mend = "Register with application_type native if the redirect URIs are on loopback, and web if they "
    .. "are on a remote host.",
}

advice "auth:registration:reports-refusal auth:registration:survives-refusal" {
  harm = "diagnosis",
  matters = "The user sees a later, unrelated failure or an endless wait, and not why the issuer refused.",
  mend = "End the sign-in when registration is refused, with an error that has the issuer's own.",
}

advice "auth:resource" {
  role = "client",
  harm = "security",
  matters = "The token is not tied to this one server, so it is refused here or can be used at another.",
  mend = "Send the resource that the server's metadata gives, unchanged and without a fragment, in "
    .. "every authorization, token and refresh request.",
}

advice "auth:resource:accepts-upper-case auth:resource:no-trailing-slash" {
  harm = "compatibility",
  matters = "Two spellings of one server's address are taken for two servers, and a good token or sign-in "
    .. "is refused.",
  mend = "Compare scheme and host without regard to case, and keep the path as it was given. Beware of "
    .. "URL classes that add a slash.",
}

advice "auth:scope" {
  role = "client",
  harm = "outage",
  matters = "The token lacks what the server wants, so calls are refused after a sign-in that seemed to "
    .. "work.",
  mend = "Ask for the scopes of the challenge, or else the resource's scopes_supported, or else leave "
    .. "scope out.",
}

advice "auth:scope:least-privilege auth:scope:falls-back" {
  harm = "security",
  matters = "The user is asked to grant other rights than the server needs, and a stolen token may do "
    .. "more.",
  mend = "Ask for the scopes of the challenge, or else the resource's scopes_supported, or else leave "
    .. "scope out. Never take the issuer's list.",
}

advice "auth:state" {
  harm = "security",
  matters = "An attacker can have the user's client finish a sign-in of the attacker's own.",
  mend = "Send a new random state with each authorization request, and drop a redirect that does not "
    .. "return it.",
}

advice "auth:step-up" {
  harm = "outage",
  matters = "A call that needs a further scope keeps failing, or gaining one scope loses another.",
  mend = "On 403 with insufficient_scope, authorize again for the earlier scopes together with the new "
    .. "ones, and repeat the request. A refresh cannot widen the scope.",
}

advice "auth:step-up:limited" {
  harm = "waste",
  matters = "The user is sent to the browser again and again for a call that will never be allowed.",
  mend = "Count the authorizations for one request, and give up with an error after a few.",
}

advice "auth:token-endpoint" {
  harm = "compatibility",
  matters = "A strict issuer refuses the token request, so the user cannot sign in.",
  mend = "Use the token_endpoint_auth_method of the registration, and that alone.",
}

advice "auth:token" {
  role = "client",
  harm = "security",
  matters = "The access token gets into logs, or to a party that it is not for and that can then act as "
    .. "the user.",
  mend = "Put the token only in the Authorization header, as Bearer, and only of requests to the server "
    .. "that it was issued for.",
}

advice "auth:token:on-every-request" {
  harm = "outage",
  matters = "The requests that lack the token are refused, so streams do not open and sessions do not end.",
  mend = "Add the token where all HTTP requests to the server pass, the GET and the DELETE too.",
}
