package driver

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
)

// Credentials are those of docs/authorization.md.
type Credentials struct {
	Grant             string
	RedirectURI       string `json:"redirect_uri"`
	ClientMetadataURL string `json:"client_metadata_url"`
	ClientID          string `json:"client_id"`
	ClientSecret      string `json:"client_secret"`
	Issuer            string
	IdPClientID       string `json:"idp_client_id"`
	IdPIDToken        string `json:"idp_id_token"`
	IdPIssuer         string `json:"idp_issuer"`
}

// Browse plays the user's browser, and gives the query of the redirect, which it does not follow.
func Browse(ctx context.Context, destination string) (url.Values, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, destination, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	location, err := response.Location()
	if err != nil {
		return nil, fmt.Errorf("the authorization endpoint answered %d, with no redirect", response.StatusCode)
	}
	return location.Query(), nil
}
