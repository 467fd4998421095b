// The fixture server of the Go SDK.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"io"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcpspar/shared"
	"mcpspar/shared/fixture"
)

const (
	module      = "github.com/modelcontextprotocol/go-sdk"
	firstModern = "2026-07-28"
)

var issuer = flag.String("issuer", "", "take only the tokens of the issuer at this `URL`")

func main() {
	server := mcp.NewServer(&mcp.Implementation{Name: module, Version: shared.Version(module)}, &mcp.ServerOptions{
		// Having these handlers is what declares the capabilities. The SDK keeps the subscriptions.
		SubscribeHandler:   func(context.Context, *mcp.SubscribeRequest) error { return nil },
		UnsubscribeHandler: func(context.Context, *mcp.UnsubscribeRequest) error { return nil },
		CompletionHandler:  complete,
	})
	addContent(server)
	addNotifying(server)
	addChanges(server)
	addAsking(server)
	addPrompts(server)
	addResources(server)
	addUpstream(server)
	fixture.Host(
		func() error { return server.Run(context.Background(), &mcp.StdioTransport{}) },
		func(origin string) http.Handler { return routes(server, origin) },
	)
}

func routes(server *mcp.Server, origin string) http.Handler {
	always := func(*http.Request) *mcp.Server { return server }
	// One handler of the SDK serves either 2026-07-28 or sessions.
	modern := mcp.NewStreamableHTTPHandler(always, &mcp.StreamableHTTPOptions{Stateless: true})
	legacy := mcp.NewStreamableHTTPHandler(always, &mcp.StreamableHTTPOptions{EventStore: mcp.NewMemoryEventStore(nil)})
	var endpoint http.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isModern(r) {
			modern.ServeHTTP(w, r)
		} else {
			legacy.ServeHTTP(w, r)
		}
	})
	mux := http.NewServeMux()
	if *issuer != "" {
		endpoint = protect(mux, endpoint, origin, *issuer)
	} else {
		mux.Handle("/sse", mcp.NewSSEHandler(always, nil))
	}
	mux.Handle("/mcp", endpoint)
	return mux
}

// isModern goes by the header or the body, so that a request which has only one meets the SDK's modern checks.
func isModern(r *http.Request) bool {
	var seen bytes.Buffer
	var message struct {
		Method string
		Params struct {
			Meta mcp.Meta `json:"_meta"`
		}
	}
	// What is wrong with a body is for the SDK to say.
	_ = json.NewDecoder(io.TeeReader(io.LimitReader(r.Body, mcp.DefaultMaxRequestBodyBytes), &seen)).Decode(&message)
	r.Body = io.NopCloser(io.MultiReader(&seen, r.Body))
	if message.Method == "initialize" || r.Header.Get("Mcp-Session-Id") != "" && message.Params.Meta[mcp.MetaKeyProtocolVersion] == nil {
		return false
	}
	return message.Params.Meta[mcp.MetaKeyProtocolVersion] != nil || r.Header.Get("Mcp-Protocol-Version") >= firstModern
}
