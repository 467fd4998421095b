package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcpspar/shared"
	"mcpspar/shared/fixture"
)

// declared gives the capabilities as they were sent. The SDK's type has an empty roots where there was none.
func declared(capabilities *mcp.ClientCapabilities) fixture.Object {
	object := fixture.AsObject(capabilities)
	if capabilities == nil || capabilities.RootsV2 == nil {
		delete(object, "roots")
	}
	return object
}

func attempt(request call) fixture.Attempt {
	return fixture.Attempt{
		Tool:      request.Params.Name,
		State:     request.Params.RequestState,
		Responses: fixture.AsObject(request.Params.InputResponses),
		Declared:  declared(request.ClientCapabilities()),
	}
}

// refused gives a refusal as a JSON-RPC error. A legacy session has no code for a missing capability.
func refused(err error, revision string) error {
	refusal, ok := errors.AsType[fixture.Refusal](err)
	if !ok || revision < firstModern {
		return err
	}
	wire := &jsonrpc.Error{Code: int64(refusal.Code), Message: refusal.Message}
	if refusal.Data != nil {
		wire.Data = json.RawMessage(fixture.Show(refusal.Data))
	}
	return wire
}

func inputRequests(step fixture.Step) mcp.InputRequestMap {
	return *shared.Must(shared.Convert[mcp.InputRequestMap](step.Inputs))
}

func ask(request call, asker fixture.Asker) (result, any, error) {
	step, err := asker(attempt(request))
	switch {
	case err != nil:
		return nil, nil, refused(err, request.ProtocolVersion())
	case step.Inputs == nil:
		return saying(step.Text), nil, nil
	}
	return &mcp.CallToolResult{InputRequests: inputRequests(step), RequestState: step.State}, nil, nil
}

func addAsking(server *mcp.Server) {
	tool := func(name string) *mcp.Tool { return &mcp.Tool{Name: name, Description: "Asks for input"} }
	for name, asker := range fixture.Askers() {
		mcp.AddTool(server, tool(name), func(_ context.Context, request call, _ nothing) (result, any, error) {
			return ask(request, asker)
		})
	}
	type prompted struct {
		Prompt string `json:"prompt"`
	}
	mcp.AddTool(server, tool("test_sampling"), func(_ context.Context, request call, in prompted) (result, any, error) {
		return ask(request, fixture.Once("sample", fixture.Sample(in.Prompt)))
	})
	type messaged struct {
		Message string `json:"message"`
	}
	mcp.AddTool(server, tool("test_elicitation"), func(_ context.Context, request call, in messaged) (result, any, error) {
		return ask(request, fixture.Once("form", fixture.Form(in.Message)))
	})
	for name, inSession := range map[string]func(context.Context, call, *mcp.ElicitParams) (result, error){
		"test_elicitation_url": visit, "test_elicitation_url_required": requireVisit,
	} {
		mcp.AddTool(server, tool(name), func(ctx context.Context, request call, _ nothing) (result, any, error) {
			if request.ProtocolVersion() >= firstModern {
				return ask(request, fixture.Once("visit", fixture.Visit("")))
			}
			input := fixture.Visit(rand.Text())
			if err := attempt(request).Require(map[string]fixture.Input{"visit": input}); err != nil {
				return nil, nil, err
			}
			outcome, err := inSession(ctx, request, shared.Must(shared.Convert[mcp.ElicitParams](input.Params)))
			return outcome, nil, err
		})
	}
}

func visit(ctx context.Context, request call, params *mcp.ElicitParams) (result, error) {
	answer, err := request.Session.Elicit(ctx, params)
	if err != nil {
		return nil, err
	}
	if answer.Action == "accept" {
		err = request.Session.NotifyElicitationComplete(ctx, &mcp.ElicitationCompleteParams{ElicitationID: params.ElicitationID})
	}
	return saying("action=" + answer.Action), err
}

func requireVisit(_ context.Context, _ call, params *mcp.ElicitParams) (result, error) {
	return nil, mcp.URLElicitationRequiredError([]*mcp.ElicitParams{params})
}
