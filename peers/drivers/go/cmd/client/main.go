// The driver of the Go SDK: each command as a call on its public API.
package main

import (
	"context"
	"errors"
	"iter"
	"net/http"
	"os/exec"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcpspar/shared"
	"mcpspar/shared/driver"
)

func main() {
	driver.Driver{
		Module:    "github.com/modelcontextprotocol/go-sdk",
		Revisions: mcp.SupportedProtocolVersions(),
		Features: []string{
			"mode-auto", "mode-legacy", "connect-timeout", "http-sse", "watch", "cancel", "reconnect",
			"input-auto", "input-manual", "input-events", "held-answers", "elicitation", "elicitation-url",
			"elicitation-defaults", "sampling", "sampling-tools", "roots", "roots-change",
			"oauth", "oauth-client-metadata", "oauth-pre-registered", "oauth-client-secret", "oauth-enterprise",
			"oauth-issuer-binding",
		},
		New:     func(settings *driver.Command) driver.Connection { return &connection{settings: settings} },
		Details: details,
	}.Serve()
}

func details(err error) driver.Object {
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return driver.Object{"code": refusal.Code, "data": refusal.Data}
	}
	return driver.Object{}
}

type connection struct {
	settings *driver.Command

	// The lock is held while connecting, so that closing finds the session.
	mu      sync.Mutex
	client  *mcp.Client
	session *mcp.ClientSession
	roots   []string
}

func (c *connection) Obey(ctx context.Context, command *driver.Command) (any, error) {
	switch command.Command {
	case "connect", "watch":
		return c.connect(ctx)
	case "reconnect":
		c.Close()
		return c.connect(ctx)
	case "request":
		return c.request(ctx, command)
	case "roots":
		c.mu.Lock()
		defer c.mu.Unlock()
		return nil, c.setRoots(driver.Object{"roots": command.Roots})
	}
	return nil, driver.Unsupported("the command " + command.Command)
}

func (c *connection) Close() {
	if session := c.current(); session != nil {
		// The server may refuse to end its session.
		_ = session.Close()
	}
}

func (c *connection) current() *mcp.ClientSession {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.session
}

func (c *connection) connect(ctx context.Context) (any, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var options mcp.ClientSessionOptions
	switch c.settings.Mode {
	case "auto":
	case "legacy":
		options.ProtocolVersion = "2025-11-25"
	default:
		return nil, driver.Unsupported("a pinned revision: it falls back from any")
	}
	if c.client == nil {
		if err := c.newClient(); err != nil {
			return nil, err
		}
	}
	transport, err := c.newTransport()
	if err != nil {
		return nil, err
	}
	if c.session, err = c.client.Connect(ctx, transport, &options); err != nil {
		return nil, err
	}
	agreed := c.session.InitializeResult()
	return driver.Object{
		"revision": agreed.ProtocolVersion, "server": agreed.ServerInfo, "capabilities": agreed.Capabilities,
	}, nil
}

func (c *connection) newClient() error {
	settings := c.settings
	capabilities, err := shared.Convert[mcp.ClientCapabilities](settings.Capabilities)
	if err != nil {
		return err
	}
	if settings.Capabilities["roots"] != nil {
		capabilities.RootsV2 = shared.Must(shared.Convert[mcp.RootCapabilities](settings.Capabilities["roots"]))
	}
	options := &mcp.ClientOptions{
		Capabilities:   capabilities,
		MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: settings.Manual},
		ProgressNotificationHandler: func(_ context.Context, request *mcp.ProgressNotificationClientRequest) {
			driver.ReportProgress(request.Params.ProgressToken, request.Params)
		},
	}
	if settings.Answers["elicitation/create"] != nil {
		options.ElicitationHandler = answer[*mcp.ElicitParams, mcp.ElicitResult](settings, "elicitation/create")
	}
	if settings.Answers["sampling/createMessage"] != nil {
		if capabilities.Sampling != nil && capabilities.Sampling.Tools != nil {
			options.CreateMessageWithToolsHandler = answer[*mcp.CreateMessageWithToolsParams, mcp.CreateMessageWithToolsResult](
				settings, "sampling/createMessage")
		} else {
			options.CreateMessageHandler = answer[*mcp.CreateMessageParams, mcp.CreateMessageResult](
				settings, "sampling/createMessage")
		}
	}
	if settings.Command == "watch" {
		// With these the SDK subscribes, and drops what it has cached. Listing again is the application's part.
		options.ToolListChangedHandler = func(_ context.Context, request *mcp.ToolListChangedRequest) {
			go refresh(settings, "tools", request.Session.Tools(context.Background(), nil))
		}
		options.PromptListChangedHandler = func(_ context.Context, request *mcp.PromptListChangedRequest) {
			go refresh(settings, "prompts", request.Session.Prompts(context.Background(), nil))
		}
	}
	c.client = mcp.NewClient(&mcp.Implementation{Name: "mcpspar-driver", Version: "1"}, options)
	c.client.AddReceivingMiddleware(c.observe)
	return c.setRoots(settings.Answers["roots/list"])
}

func answer[Params mcp.Params, Result any](
	settings *driver.Command, method string,
) func(context.Context, *mcp.ClientRequest[Params]) (*Result, error) {
	return func(ctx context.Context, request *mcp.ClientRequest[Params]) (*Result, error) {
		return driver.Answer[Result](ctx, settings, method, request.Params)
	}
}

func refresh[Item any](settings *driver.Command, list string, items iter.Seq2[Item, error]) {
	names := []string{}
	for item, err := range items {
		if err != nil {
			settings.Report("error", driver.Object{"message": err.Error()})
			return
		}
		names = append(names, shared.Must(shared.Convert[struct{ Name string }](item)).Name)
	}
	settings.Report("catalogue", driver.Object{"list": list, "names": names})
}

// observe reports what has no handler of the application's: notifications, and the roots, which the SDK keeps.
func (c *connection) observe(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		members := driver.Object{"method": method, "params": request.GetParams()}
		if err == nil && strings.HasPrefix(method, "notifications/") {
			c.settings.Report("notification", members)
		} else if err == nil && method == "roots/list" {
			c.settings.Report("input", members)
		}
		return result, err
	}
}

func (c *connection) setRoots(listing any) error {
	listed, err := shared.Convert[mcp.ListRootsResult](listing)
	if err != nil {
		return err
	}
	c.client.RemoveRoots(c.roots...)
	c.client.AddRoots(listed.Roots...)
	c.roots = nil
	for _, root := range listed.Roots {
		c.roots = append(c.roots, root.URI)
	}
	return nil
}

// withHeaders is how a Go program adds headers of its own: the SDK has no option for them.
type withHeaders map[string]string

func (headers withHeaders) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	return http.DefaultTransport.RoundTrip(request)
}

func (c *connection) newTransport() (mcp.Transport, error) {
	settings := c.settings
	if settings.URL == "" {
		return &mcp.CommandTransport{Command: exec.Command(settings.Argv[0], settings.Argv[1:]...)}, nil
	}
	var client *http.Client
	if len(settings.Headers) > 0 {
		client = &http.Client{Transport: withHeaders(settings.Headers)}
	}
	if settings.Transport == "sse" {
		if settings.Credentials != nil {
			return nil, driver.Unsupported("OAuth over HTTP+SSE")
		}
		return &mcp.SSEClientTransport{Endpoint: settings.URL, HTTPClient: client}, nil
	}
	handler, err := newOAuthHandler(settings.Credentials, settings.URL)
	return &mcp.StreamableClientTransport{Endpoint: settings.URL, HTTPClient: client, OAuthHandler: handler}, err
}

func (c *connection) request(ctx context.Context, command *driver.Command) (any, error) {
	session, params := c.current(), command.Params
	if session == nil {
		return nil, mcp.ErrConnectionClosed
	}
	if command.Task || command.Manual && !c.settings.Manual {
		return nil, driver.Unsupported("tasks, and manual input for a client that was not connected for it")
	}
	switch command.Method {
	case "server/discover":
		return driver.Call(ctx, session.Discover, params)
	case "ping":
		return driver.Call(ctx, driver.NoResult(session.Ping), params)
	case "tools/list":
		return driver.Call(ctx, session.ListTools, params)
	case "tools/call":
		return driver.Call(ctx, session.CallTool, params)
	case "prompts/list":
		return driver.Call(ctx, session.ListPrompts, params)
	case "prompts/get":
		return driver.Call(ctx, session.GetPrompt, params)
	case "resources/list":
		return driver.Call(ctx, session.ListResources, params)
	case "resources/templates/list":
		return driver.Call(ctx, session.ListResourceTemplates, params)
	case "resources/read":
		return driver.Call(ctx, session.ReadResource, params)
	case "resources/subscribe":
		return driver.Call(ctx, driver.NoResult(session.Subscribe), params)
	case "resources/unsubscribe":
		return driver.Call(ctx, driver.NoResult(session.Unsubscribe), params)
	case "completion/complete":
		return driver.Call(ctx, session.Complete, params)
	case "logging/setLevel":
		return driver.Call(ctx, driver.NoResult(session.SetLoggingLevel), params)
	}
	return nil, driver.Unsupported("the method " + command.Method)
}
