package main

import (
	"context"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"mcpspar/shared/driver"
)

const mostSignIns = 3

func oauthConfig(given *driver.Credentials) transport.OAuthConfig {
	return transport.OAuthConfig{
		ClientID:          given.ClientID,
		ClientSecret:      given.ClientSecret,
		CredentialsIssuer: given.Issuer,
		RedirectURI:       given.RedirectURI,
		TokenStore:        client.NewMemoryTokenStore(),
		PKCEEnabled:       true,
	}
}

// signingIn does what the SDK's guide asks of an application whose call needs authorization.
func (c *connection) signingIn(ctx context.Context, work func() (any, error)) (any, error) {
	for signIns := 0; ; signIns++ {
		result, err := work()
		if !client.IsOAuthAuthorizationRequiredError(err) || signIns == mostSignIns {
			return result, err
		}
		handler := client.GetOAuthHandler(err)
		if !c.wasChallenged.Swap(true) {
			c.findMetadata(ctx, handler)
		}
		if err := signIn(ctx, handler); err != nil {
			return nil, err
		}
	}
}

// findMetadata meets the server's challenge with a client that has no OAuth. One that has it sends nothing
// until it has a token, and the SDK leaves it to the application to hand on the address in the challenge.
func (c *connection) findMetadata(ctx context.Context, handler *transport.OAuthHandler) {
	wire, err := transport.NewStreamableHTTP(c.settings.URL, transport.WithHTTPHeaders(c.settings.Headers))
	if err != nil || c.settings.Transport == "sse" {
		return
	}
	plain := client.NewClient(wire, c.options()...)
	defer plain.Close()
	if err = plain.Start(ctx); err == nil {
		_, err = plain.Initialize(ctx, handshake(mcp.ClientCapabilities{}))
	}
	if address := client.GetResourceMetadataURL(err); address != "" {
		handler.SetProtectedResourceMetadataURL(address)
	}
}

func signIn(ctx context.Context, handler *transport.OAuthHandler) error {
	if handler.GetClientID() == "" {
		if err := handler.RegisterClient(ctx, "mcpspar driver"); err != nil {
			return err
		}
	}
	verifier, err := client.GenerateCodeVerifier()
	if err != nil {
		return err
	}
	state, err := client.GenerateState()
	if err != nil {
		return err
	}
	destination, err := handler.GetAuthorizationURL(ctx, state, client.GenerateCodeChallenge(verifier))
	if err != nil {
		return err
	}
	query, err := driver.Browse(ctx, destination)
	if err != nil {
		return err
	}
	return handler.ProcessAuthorizationCallback(ctx, query, verifier)
}
