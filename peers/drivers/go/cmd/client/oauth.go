package main

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/auth/extauth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"mcpspar/shared/driver"
)

func newOAuthHandler(given *driver.Credentials, resource string) (auth.OAuthHandler, error) {
	if given == nil {
		return nil, nil
	}
	registered := &oauthex.ClientCredentials{ClientID: given.ClientID, Issuer: given.Issuer}
	if given.ClientSecret != "" {
		registered.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: given.ClientSecret}
	}
	switch given.Grant {
	case "authorization_code":
		config := &auth.AuthorizationCodeHandlerConfig{RedirectURL: given.RedirectURI, AuthorizationCodeFetcher: signIn}
		if given.ClientMetadataURL != "" {
			config.ClientIDMetadataDocumentConfig = &auth.ClientIDMetadataDocumentConfig{URL: given.ClientMetadataURL}
		}
		if given.ClientID != "" {
			config.PreregisteredClient = registered
		} else {
			config.DynamicClientRegistrationConfig = &auth.DynamicClientRegistrationConfig{
				Metadata: &oauthex.ClientRegistrationMetadata{
					ClientName:   "mcpspar driver",
					RedirectURIs: []string{given.RedirectURI},
					// The SDK's guide leaves these to the application.
					GrantTypes: []string{"authorization_code", "refresh_token"},
				},
			}
		}
		return auth.NewAuthorizationCodeHandler(config)
	case "client_credentials":
		return extauth.NewClientCredentialsHandler(&extauth.ClientCredentialsHandlerConfig{Credentials: registered})
	case "enterprise":
		return extauth.NewEnterpriseHandler(&extauth.EnterpriseHandlerConfig{
			IdPIssuerURL:     given.IdPIssuer,
			IdPCredentials:   &oauthex.ClientCredentials{ClientID: given.IdPClientID},
			MCPAuthServerURL: given.Issuer,
			MCPResourceURI:   resource,
			MCPCredentials:   registered,
			IDTokenFetcher: func(context.Context) (*oauth2.Token, error) {
				return new(oauth2.Token).WithExtra(driver.Object{"id_token": given.IdPIDToken}), nil
			},
		})
	}
	return nil, driver.Unsupported("the grant " + given.Grant)
}

func signIn(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
	query, err := driver.Browse(ctx, args.URL)
	if err != nil {
		return nil, err
	}
	if query.Has("error") {
		return nil, fmt.Errorf("the authorization failed with %q", query.Get("error"))
	}
	return &auth.AuthorizationResult{Code: query.Get("code"), State: query.Get("state"), Iss: query.Get("iss")}, nil
}
