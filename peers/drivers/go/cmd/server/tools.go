package main

import (
	"context"
	"errors"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcpspar/shared"
	"mcpspar/shared/fixture"
)

type (
	call    = *mcp.CallToolRequest
	result  = *mcp.CallToolResult
	nothing = fixture.Object
	keyed   struct {
		Key string `json:"key"`
	}
)

func saying(words string) result {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: words}}}
}

// add registers a tool whose input schema the SDK makes of In, and whose result is text.
func add[In any](server *mcp.Server, name, description string, run func(context.Context, call, In) (string, error)) {
	mcp.AddTool(server, &mcp.Tool{Name: name, Description: description},
		func(ctx context.Context, request call, in In) (result, any, error) {
			words, err := run(ctx, request, in)
			return saying(words), nil, err
		})
}

func addFixed(server *mcp.Server, name, description string, fixed any) {
	mcp.AddTool(server, &mcp.Tool{Name: name, Description: description},
		func(context.Context, call, nothing) (result, any, error) {
			converted, err := shared.Convert[mcp.CallToolResult](fixed)
			return converted, nil, err
		})
}

func addContent(server *mcp.Server) {
	for name, tool := range fixture.Fixed.Tools {
		addFixed(server, name, tool.Description, tool.Result)
	}
	// All the tools fit on one page.
	addFixed(server, "test_first_page", "Marks an end of the listing", saying("First."))
	addFixed(server, "test_last_page", "Marks an end of the listing", saying("Last."))
	addFixed(server, "test_resource_link", "Returns a link", &mcp.CallToolResult{
		Content: []mcp.Content{&mcp.ResourceLink{URI: "test://static-text", Name: "static-text"}},
	})

	type terms struct {
		A float64 `json:"a"`
		B float64 `json:"b"`
	}
	type sum struct {
		Sum float64 `json:"sum"`
	}
	mcp.AddTool(server, &mcp.Tool{Name: "test_structured_content", Description: "Adds two numbers"},
		func(_ context.Context, _ call, in terms) (result, sum, error) { return nil, sum{in.A + in.B}, nil })

	for name, schema := range fixture.Schemas() {
		mcp.AddTool(server, &mcp.Tool{Name: name, Description: "Repeats its arguments", InputSchema: schema},
			func(_ context.Context, _ call, in fixture.Object) (result, any, error) {
				return saying(fixture.Repeat(in)), nil, nil
			})
	}

	type trial struct {
		Schema fixture.Object `json:"schema"`
		Value  fixture.Object `json:"value"`
	}
	add(server, "test_schema_validation", "Validates a value as the SDK does a tool's arguments",
		func(_ context.Context, _ call, in trial) (string, error) {
			schema, err := shared.Convert[jsonschema.Schema](in.Schema)
			if err != nil {
				return "", err
			}
			resolved, err := schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true})
			if err != nil {
				return "", err
			}
			return "Valid.", resolved.Validate(in.Value)
		})
}

func reportProgress(ctx context.Context, request call, progress float64) error {
	token := request.Params.GetProgressToken()
	if token == nil {
		return nil
	}
	return request.Session.NotifyProgress(ctx,
		&mcp.ProgressNotificationParams{ProgressToken: token, Progress: progress, Total: 100})
}

func addNotifying(server *mcp.Server) {
	add(server, "test_tool_with_progress", "Reports progress", func(ctx context.Context, request call, _ nothing) (string, error) {
		return "Done.", errors.Join(reportProgress(ctx, request, 0), reportProgress(ctx, request, 50), reportProgress(ctx, request, 100))
	})
	for _, name := range []string{"test_tool_with_logging", "test_logging_tool"} {
		add(server, name, "Logs three lines, if logs are wanted", func(ctx context.Context, request call, _ nothing) (string, error) {
			for _, stage := range []string{"starting", "working", "finishing"} {
				if err := request.Session.Log(ctx, &mcp.LoggingMessageParams{Level: "info", Data: stage}); err != nil {
					return "", err
				}
			}
			return "Done.", nil
		})
	}
	add(server, "test_slow_tool", "Runs until it is cancelled", func(ctx context.Context, request call, in keyed) (string, error) {
		return fixture.RunSlowly(ctx, in.Key, func() { _ = reportProgress(ctx, request, 0) }), nil
	})
	add(server, "test_slow_tool_state", "Tells how a run of test_slow_tool is doing", func(_ context.Context, _ call, in keyed) (string, error) {
		return fixture.SlowState(in.Key), nil
	})
	add(server, "test_reconnection", "Closes its stream before its result", func(_ context.Context, request call, _ nothing) (string, error) {
		if request.Extra != nil && request.Extra.CloseSSEStream != nil && request.ProtocolVersion() < firstModern {
			request.Extra.CloseSSEStream(mcp.CloseSSEStreamArgs{RetryAfter: 100 * time.Millisecond})
		}
		return "This came after the stream was resumed.", nil
	})
}

// The SDK announces a change when something is added, which may be what was there already.
func addChanges(server *mcp.Server) {
	for list, addAgain := range map[string]func(*mcp.Server){"tool": addContent, "prompt": addPrompts, "resource": addResources} {
		add(server, "test_trigger_"+list+"_change", "Announces a change", func(context.Context, call, nothing) (string, error) {
			addAgain(server)
			return "Announced.", nil
		})
	}
	type located struct {
		URI string `json:"uri"`
	}
	add(server, "test_trigger_resource_update", "Announces an update of a resource", func(ctx context.Context, _ call, in located) (string, error) {
		return "Announced.", server.ResourceUpdated(ctx, &mcp.ResourceUpdatedNotificationParams{URI: in.URI})
	})
}
