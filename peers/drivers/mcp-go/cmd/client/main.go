// The driver of mcp-go: each command as a call on its public API.
package main

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"mcpspar/shared"
	"mcpspar/shared/driver"
)

func main() {
	driver.Driver{
		Module:    "github.com/mark3labs/mcp-go",
		Revisions: mcp.ValidProtocolVersions,
		Features: []string{
			"mode-auto", "mode-legacy", "probe-timeout", "connect-timeout", "http-sse", "listen", "cancel",
			"input-auto", "input-manual", "input-events", "held-answers", "elicitation", "elicitation-url",
			"sampling", "sampling-tools", "roots", "roots-change",
			"oauth", "oauth-pre-registered", "oauth-issuer-binding", "oauth-callback",
		},
		New: func(settings *driver.Command) driver.Connection { return &connection{settings: settings} },
	}.Serve()
}

type connection struct {
	settings      *driver.Command
	isStarted     bool
	wasChallenged atomic.Bool

	mu     sync.Mutex
	client *client.Client
	roots  any
	// acknowledged is for the listen command that waits for that, if one does.
	acknowledged chan any
}

func (c *connection) Obey(ctx context.Context, command *driver.Command) (any, error) {
	if command.Command == "connect" {
		return c.signingIn(ctx, func() (any, error) { return c.connect(ctx) })
	}
	connected := c.current()
	if connected == nil {
		return nil, errors.New("the client is not connected")
	}
	switch command.Command {
	case "request":
		return c.signingIn(ctx, func() (any, error) { return c.request(ctx, connected, command) })
	case "listen":
		return c.listen(ctx, connected, command)
	case "roots":
		c.mu.Lock()
		c.roots = driver.Object{"roots": command.Roots}
		c.mu.Unlock()
		return nil, connected.RootListChanges(ctx)
	}
	return nil, driver.Unsupported("the command " + command.Command)
}

func (c *connection) current() *client.Client {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.client
}

func (c *connection) Close() {
	if connected := c.current(); connected != nil {
		// The server may refuse to end its session.
		_ = connected.Close()
	}
}

func (c *connection) newTransport() (transport.Interface, error) {
	settings := c.settings
	if settings.URL == "" {
		return transport.NewStdio(settings.Argv[0], nil, settings.Argv[1:]...), nil
	}
	if settings.Transport == "sse" {
		options := []transport.ClientOption{transport.WithHeaders(settings.Headers)}
		if settings.Credentials != nil {
			options = append(options, transport.WithOAuth(oauthConfig(settings.Credentials)))
		}
		return transport.NewSSE(settings.URL, options...)
	}
	options := []transport.StreamableHTTPCOption{transport.WithHTTPHeaders(settings.Headers)}
	if settings.Credentials != nil {
		options = append(options, transport.WithHTTPOAuth(oauthConfig(settings.Credentials)))
	}
	// This opens the GET stream, and also keeps the client from the modern era.
	if settings.Mode == "legacy" {
		options = append(options, transport.WithContinuousListening())
	}
	return transport.NewStreamableHTTP(settings.URL, options...)
}

func (c *connection) options() []client.ClientOption {
	settings := c.settings
	options := []client.ClientOption{client.WithDiscoverTimeout(time.Duration(settings.ProbeTimeoutMs) * time.Millisecond)}
	for _, option := range []struct {
		isWanted bool
		client.ClientOption
	}{
		{settings.Mode == "legacy", client.WithProtocolVersion(mcp.ProtocolVersion20251125)},
		{settings.Manual, client.WithManualInputRoundTrips()},
		{settings.Answers["elicitation/create"] != nil, client.WithElicitationHandler(c)},
		{settings.Answers["sampling/createMessage"] != nil, client.WithSamplingHandler(c)},
		{settings.Answers["roots/list"] != nil, client.WithRootsHandler(c)},
	} {
		if option.isWanted {
			options = append(options, option.ClientOption)
		}
	}
	return options
}

func handshake(capabilities mcp.ClientCapabilities) mcp.InitializeRequest {
	identity := mcp.Implementation{Name: "mcpspar-driver", Version: "1"}
	return mcp.InitializeRequest{Params: mcp.InitializeParams{ClientInfo: identity, Capabilities: capabilities}}
}

// connect goes on with the same client after a sign-in, since that has the tokens.
func (c *connection) connect(ctx context.Context) (any, error) {
	if c.settings.Mode != "auto" && c.settings.Mode != "legacy" {
		return nil, driver.Unsupported("a pinned revision: it falls back from any")
	}
	if c.current() == nil {
		wire, err := c.newTransport()
		if err != nil {
			return nil, err
		}
		c.mu.Lock()
		c.client, c.roots = client.NewClient(wire, c.options()...), c.settings.Answers["roots/list"]
		c.client.OnNotification(c.notified)
		c.mu.Unlock()
	}
	// The end of this context would kill a stdio server, which is for Close to do.
	if !c.isStarted {
		if err := c.current().Start(context.WithoutCancel(ctx)); err != nil {
			return nil, err
		}
		c.isStarted = true
	}
	capabilities, err := shared.Convert[mcp.ClientCapabilities](c.settings.Capabilities)
	if err != nil {
		return nil, err
	}
	agreed, err := c.current().Initialize(ctx, handshake(*capabilities))
	if err != nil {
		return nil, err
	}
	return driver.Object{
		"revision": agreed.ProtocolVersion, "server": agreed.ServerInfo, "capabilities": agreed.Capabilities,
	}, nil
}

func (c *connection) Elicit(ctx context.Context, request mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	return driver.Answer[mcp.ElicitationResult](ctx, c.settings, "elicitation/create", request.Params)
}

func (c *connection) CreateMessage(ctx context.Context, request mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
	return driver.Answer[mcp.CreateMessageResult](ctx, c.settings, "sampling/createMessage", request.CreateMessageParams)
}

func (c *connection) ListRoots(ctx context.Context, request mcp.ListRootsRequest) (*mcp.ListRootsResult, error) {
	if _, err := driver.Answer[any](ctx, c.settings, "roots/list", request.Params); err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return shared.Convert[mcp.ListRootsResult](c.roots)
}

func (c *connection) notified(notification mcp.JSONRPCNotification) {
	members := notification.Params.AdditionalFields
	switch notification.Method {
	case "notifications/progress":
		driver.ReportProgress(members["progressToken"], members)
	case mcp.MethodNotificationSubscriptionsAcknowledged:
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.acknowledged != nil {
			c.acknowledged <- members["notifications"]
			c.acknowledged = nil
		}
	default:
		c.settings.Report("notification", driver.Object{"method": notification.Method, "params": notification.Params})
	}
}

// listen makes a call that lasts as long as the subscription. The acknowledgment comes as a notification.
func (c *connection) listen(ctx context.Context, connected *client.Client, command *driver.Command) (any, error) {
	filter, err := shared.Convert[mcp.SubscriptionFilter](command.Filter)
	if err != nil {
		return nil, err
	}
	acknowledged, ended := make(chan any, 1), make(chan error, 1)
	if !c.await(acknowledged) {
		return nil, driver.Unsupported("several subscriptions at once: each replaces the last")
	}
	go func() { ended <- connected.Listen(ctx, *filter) }()
	select {
	case granted := <-acknowledged:
		go func() { reportEnd(ctx, command, <-ended) }()
		return driver.Object{"filter": granted}, nil
	case err = <-ended:
	}
	c.await(nil)
	if len(acknowledged) == 0 {
		return nil, errors.Join(errors.New("the subscription was not acknowledged"), err)
	}
	reportEnd(ctx, command, err)
	return driver.Object{"filter": <-acknowledged}, nil
}

// await says where the next acknowledgment goes, unless a command is already waiting for it.
func (c *connection) await(acknowledged chan any) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if acknowledged != nil && c.acknowledged != nil {
		return false
	}
	c.acknowledged = acknowledged
	return true
}

func reportEnd(ctx context.Context, command *driver.Command, err error) {
	how := "lost"
	if ctx.Err() != nil {
		how = "local"
	} else if err == nil {
		how = "graceful"
	}
	driver.Say(driver.Object{"event": "subscription-end", "id": command.ID, "how": how})
}

func (c *connection) request(ctx context.Context, connected *client.Client, command *driver.Command) (any, error) {
	if command.Task || command.Manual && !c.settings.Manual {
		return nil, driver.Unsupported("tasks, and manual input for a client that was not connected for it")
	}
	request := driver.Object{"params": command.Params}
	switch command.Method {
	case "server/discover":
		return call(ctx, connected.Discover, request)
	case "ping":
		return nil, connected.Ping(ctx)
	case "tools/list":
		return call(ctx, connected.ListTools, request)
	case "tools/call":
		return call(ctx, connected.CallTool, request)
	case "prompts/list":
		return call(ctx, connected.ListPrompts, request)
	case "prompts/get":
		return call(ctx, connected.GetPrompt, request)
	case "resources/list":
		return call(ctx, connected.ListResources, request)
	case "resources/templates/list":
		return call(ctx, connected.ListResourceTemplates, request)
	case "resources/read":
		return call(ctx, connected.ReadResource, request)
	case "resources/subscribe":
		return call(ctx, driver.NoResult(connected.Subscribe), request)
	case "resources/unsubscribe":
		return call(ctx, driver.NoResult(connected.Unsubscribe), request)
	case "completion/complete":
		return call(ctx, connected.Complete, request)
	case "logging/setLevel":
		return call(ctx, driver.NoResult(connected.SetLevel), request)
	}
	return nil, driver.Unsupported("the method " + command.Method)
}

// call is for this SDK's calls, which take a request by value.
func call[Request, Result any](ctx context.Context, method func(context.Context, Request) (Result, error), value any) (any, error) {
	return driver.Call(ctx, func(ctx context.Context, request *Request) (Result, error) { return method(ctx, *request) }, value)
}
