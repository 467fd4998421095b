package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

// protect has the SDK make the challenges and the metadata. It leaves checking a token to the application.
func protect(mux *http.ServeMux, endpoint http.Handler, origin, issuer string) http.Handler {
	const metadataPath = "/.well-known/oauth-protected-resource/mcp"
	resource, scopes := origin+"/mcp", []string{"mcp"}
	mux.Handle(metadataPath, auth.ProtectedResourceMetadataHandler(&oauthex.ProtectedResourceMetadata{
		Resource: resource, AuthorizationServers: []string{issuer}, ScopesSupported: scopes,
	}))
	verify := func(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
		return introspect(issuer, resource, token)
	}
	options := &auth.RequireBearerTokenOptions{ResourceMetadataURL: origin + metadataPath, Scopes: scopes}
	return auth.RequireBearerToken(verify, options)(endpoint)
}

func introspect(issuer, resource, token string) (*auth.TokenInfo, error) {
	response, err := http.PostForm(issuer+"/oauth/introspect", url.Values{"token": {token}})
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var claims struct {
		Active          bool
		Iss, Sub, Scope string
		Aud             any
		Exp             int64
	}
	if err := json.NewDecoder(response.Body).Decode(&claims); err != nil {
		return nil, err
	}
	audiences, isList := claims.Aud.([]any)
	if !isList {
		audiences = []any{claims.Aud}
	}
	isForUs := slices.ContainsFunc(audiences, func(audience any) bool {
		// Parsing puts the scheme in lower case, and the host is a number.
		parsed, err := url.Parse(fmt.Sprint(audience))
		return err == nil && parsed.String() == resource
	})
	if !claims.Active || claims.Iss != issuer || !isForUs {
		return nil, auth.ErrInvalidToken
	}
	return &auth.TokenInfo{Scopes: strings.Fields(claims.Scope), Expiration: time.Unix(claims.Exp, 0), UserID: claims.Sub}, nil
}

func addUpstream(server *mcp.Server) {
	type located struct {
		URL string `json:"url"`
	}
	add(server, "test_upstream_request", "Fetches a URL on loopback", func(ctx context.Context, _ call, in located) (string, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, in.URL, nil)
		if err != nil {
			return "", err
		}
		if host := request.URL.Hostname(); host != "127.0.0.1" && host != "localhost" {
			return "", errors.New("only loopback is fetched")
		}
		// Unlike a client, a transport follows no redirect.
		response, err := http.DefaultTransport.RoundTrip(request)
		if err != nil {
			return "", err
		}
		return fmt.Sprint("HTTP ", response.StatusCode), response.Body.Close()
	})
}
