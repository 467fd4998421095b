package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcpspar/shared"
	"mcpspar/shared/fixture"
)

type (
	call   = mcp.CallToolRequest
	result = *mcp.CallToolResult
)

func tool(name, description string, options ...mcp.ToolOption) mcp.Tool {
	return mcp.NewTool(name, append(options, mcp.WithDescription(description))...)
}

func text(name string) mcp.ToolOption { return mcp.WithString(name, mcp.Required()) }

// add registers a tool whose result is text. To the SDK, a handler's error is one of the protocol.
func add(s *server.MCPServer, tool mcp.Tool, run func(context.Context, call) (string, error)) {
	s.AddTool(tool, func(ctx context.Context, request call) (result, error) {
		words, err := run(ctx, request)
		if err != nil {
			return mcp.NewToolResultError(err.Error()), nil
		}
		return mcp.NewToolResultText(words), nil
	})
}

func addFixed(s *server.MCPServer, name, description string, fixed any) {
	s.AddTool(tool(name, description), func(context.Context, call) (result, error) {
		return shared.Convert[mcp.CallToolResult](fixed)
	})
}

func addContent(s *server.MCPServer) {
	for name, fixed := range fixture.Fixed.Tools {
		addFixed(s, name, fixed.Description, fixed.Result)
	}
	// The SDK lists everything on one page.
	addFixed(s, "test_first_page", "Marks an end of the listing", mcp.NewToolResultText("First."))
	addFixed(s, "test_last_page", "Marks an end of the listing", mcp.NewToolResultText("Last."))
	addFixed(s, "test_resource_link", "Returns a link", &mcp.CallToolResult{
		Content: []mcp.Content{mcp.NewResourceLink("test://static-text", "static-text", "", "")},
	})

	type terms struct {
		A float64 `json:"a"`
		B float64 `json:"b"`
	}
	type sum struct {
		Sum float64 `json:"sum"`
	}
	s.AddTool(tool("test_structured_content", "Adds two numbers", mcp.WithInputSchema[terms](), mcp.WithOutputSchema[sum]()),
		mcp.NewStructuredToolHandler(func(_ context.Context, _ call, in terms) (sum, error) { return sum{in.A + in.B}, nil }))

	for name, schema := range fixture.Schemas() {
		add(s, mcp.NewToolWithRawSchema(name, "Repeats its arguments", schema), func(_ context.Context, request call) (string, error) {
			return fixture.Repeat(request.GetArguments()), nil
		})
	}
	s.AddTool(tool("test_schema_validation", "Validates a value as the SDK does a tool's arguments",
		mcp.WithObject("schema", mcp.Required()), mcp.WithObject("value", mcp.Required())), validate)
}

// validate calls a tool that has the schema, since the SDK's validator is not exported.
func validate(_ context.Context, request call) (result, error) {
	given := request.GetArguments()
	s := server.NewMCPServer("trial", "1", server.WithInputSchemaValidation())
	add(s, mcp.NewToolWithRawSchema("trial", "", []byte(fixture.Show(given["schema"]))),
		func(context.Context, call) (string, error) { return "Valid.", nil })
	message := fixture.Object{
		"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": fixture.Object{"name": "trial", "arguments": given["value"]},
	}
	response := s.HandleMessage(context.Background(), []byte(fixture.Show(message)))
	return shared.Convert[mcp.CallToolResult](fixture.AsObject(response)["result"])
}

func reportProgress(ctx context.Context, request call, progress float64) error {
	if request.Params.Meta == nil {
		return nil
	}
	notification := mcp.NewProgressNotification(request.Params.Meta.ProgressToken, progress, new(100.0), nil)
	return server.ServerFromContext(ctx).SendProgressNotificationToClient(ctx, notification)
}

func addNotifying(s *server.MCPServer) {
	add(s, tool("test_tool_with_progress", "Reports progress"), func(ctx context.Context, request call) (string, error) {
		return "Done.", errors.Join(reportProgress(ctx, request, 0), reportProgress(ctx, request, 50), reportProgress(ctx, request, 100))
	})
	for _, name := range []string{"test_tool_with_logging", "test_logging_tool"} {
		add(s, tool(name, "Logs three lines, if logs are wanted"), func(ctx context.Context, _ call) (string, error) {
			for _, stage := range []string{"starting", "working", "finishing"} {
				if err := s.SendLogMessageToClient(ctx, mcp.NewLoggingMessageNotification(mcp.LoggingLevelInfo, "", stage)); err != nil {
					return "", err
				}
			}
			return "Done.", nil
		})
	}
	add(s, tool("test_slow_tool", "Runs until it is cancelled", text("key")), func(ctx context.Context, request call) (string, error) {
		return fixture.RunSlowly(ctx, request.GetString("key", ""), func() { _ = reportProgress(ctx, request, 0) }), nil
	})
	add(s, tool("test_slow_tool_state", "Tells how a run of test_slow_tool is doing", text("key")), func(_ context.Context, request call) (string, error) {
		return fixture.SlowState(request.GetString("key", "")), nil
	})
}

// addTasks adds those of 2025-11-25. The SDK runs an ordinary handler as a task.
func addTasks(s *server.MCPServer) {
	optional, required := mcp.WithTaskSupport(mcp.TaskSupportOptional), mcp.WithTaskSupport(mcp.TaskSupportRequired)
	add(s, tool("greet", "Greets at once", text("name")), func(_ context.Context, request call) (string, error) {
		return fmt.Sprintf("Hello, %s!", request.GetString("name", "")), nil
	})
	s.AddTool(tool("slow_compute", "Takes its time, as a task if it may", optional, mcp.WithNumber("seconds"), mcp.WithString("label")),
		func(ctx context.Context, request call) (result, error) {
			if err := fixture.Sleep(ctx, request.GetFloat("seconds", 0)); err != nil {
				return nil, err
			}
			return mcp.NewToolResultText("Finished " + request.GetString("label", "work")), nil
		})
	add(s, tool("failing_job", "A task that ends in a tool error", required), func(context.Context, call) (string, error) {
		return "", fixture.ErrAlways
	})
	s.AddTool(tool("protocol_error_job", "A task that ends in a protocol error", optional), func(context.Context, call) (result, error) {
		return nil, fixture.ErrAlways
	})
}
