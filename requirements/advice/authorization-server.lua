-- Advice on a server's part in OAuth.

advice "auth:challenge auth:framework auth:metadata" {
  role = "server",
  harm = "outage",
  matters = "Clients cannot find out where and how to sign in, so their users cannot connect.",
  mend = 'Answer 401 with WWW-Authenticate: Bearer resource_metadata="URL", and serve a JSON document '
    .. "there whose resource is this server and which lists authorization_servers.",
}

advice "auth:challenge:names-scope" {
  harm = "compatibility",
  matters = "Clients have to guess the scopes, and ask for all that the server lists or for none.",
  mend = 'Add scope="..." to the challenge, with what the request needs.',
}

advice "auth:metadata:at-base-url" {
  harm = "compatibility",
  matters = "Clients of 2025-03-26 look only there, and otherwise guess the endpoints.",
  mend = "Serve the issuer's metadata at /.well-known/oauth-authorization-server of the server's own "
    .. "origin too.",
}

advice "auth:metadata:no-offline-access" {
  harm = "convention",
  matters = "Clients ask for a lasting grant as if the server needed one.",
  mend = "Take offline_access out of the challenge and of scopes_supported.",
}

advice "auth:scope" {
  role = "server",
  harm = "outage",
  matters = "A client cannot learn which token would do, so its user is refused or has to sign in again "
    .. "and again.",
  mend = "Answer too small a scope with 403 and one Bearer challenge that has "
    .. 'error="insufficient_scope", all the scopes needed, and resource_metadata.',
}

advice "auth:scope:compared-whole auth:scope:enforced" {
  harm = "security",
  matters = "A token that was granted for something else can use the server.",
  mend = "Check the token's scopes against those that the request needs, before it is served.",
}

advice "auth:scope:hierarchy" {
  harm = "outage",
  matters = "A user who has granted the wider scope is still refused.",
  mend = "Expand the token's scopes to all that they imply before they are compared.",
}

advice "auth:status" {
  harm = "outage",
  matters = "Clients go by the status to refresh, to ask for more or to give up, and so do the wrong one.",
  mend = "Give 401 for a token that is missing, invalid or expired, 403 for too small a scope, and 400 "
    .. "for a malformed header.",
}

advice "auth:token:server" {
  harm = "compatibility",
  matters = "Users of an issuer or client that writes its tokens in this way are refused.",
  mend = "Verify tokens with a JWT library: take Bearer in any case, an audience that is a list, and "
    .. "claims that you do not use.",
}

advice "auth:validation" {
  harm = "security",
  matters = "Someone without a valid token for this server can use it.",
  mend = "Verify the signature, issuer, audience and expiry of the token in the Authorization header, "
    .. "on every request and before any session is looked up.",
}

advice "auth:validation:no-passthrough" {
  harm = "security",
  matters = "The upstream service gets a token with which it can act as the user here, and cannot tell who "
    .. "is calling it.",
  mend = "Call upstream with a token of the server's own, or one that was exchanged for that audience.",
}
