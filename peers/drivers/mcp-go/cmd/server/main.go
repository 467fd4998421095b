// The fixture server of mcp-go.
package main

import (
	"net/http"

	"github.com/mark3labs/mcp-go/server"

	"mcpspar/shared"
	"mcpspar/shared/fixture"
)

const module = "github.com/mark3labs/mcp-go"

func main() {
	hooks := &server.Hooks{}
	s := server.NewMCPServer(module, shared.Version(module),
		server.WithHooks(hooks),
		server.WithToolCapabilities(true),
		server.WithPromptCapabilities(true),
		server.WithResourceCapabilities(true, true),
		server.WithTaskCapabilities(true, true, true),
		server.WithLogging(),
		server.WithCompletions(),
		server.WithPromptCompletionProvider(completer{}),
		// Without this, the SDK leaves it to each tool to check its arguments.
		server.WithInputSchemaValidation(),
	)
	addContent(s)
	addNotifying(s)
	addChanges(s, hooks)
	addAsking(s)
	addTasks(s)
	addPrompts(s)
	addResources(s)
	fixture.Host(func() error { return server.ServeStdio(s) }, func(origin string) http.Handler {
		mux := http.NewServeMux()
		mux.Handle("/mcp", server.NewStreamableHTTPServer(s,
			server.WithStateful(true), server.WithEventStore(server.NewInMemoryEventStore())))
		older := server.NewSSEServer(s, server.WithBaseURL(origin))
		mux.Handle("/sse", older)
		mux.Handle("/message", older)
		return mux
	})
}
