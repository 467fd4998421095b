package main

import (
	"context"
	"crypto/rand"
	"errors"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcpspar/shared"
	"mcpspar/shared/fixture"
)

type exposed struct{ fixture.Refusal }

func (e exposed) JSONRPCError() mcp.JSONRPCError {
	return mcp.JSONRPCError{Error: mcp.JSONRPCErrorDetails{Code: e.Code, Message: e.Message, Data: e.Data}}
}

// refused gives a refusal its own code. Any other error of a handler has -32603.
func refused(err error) error {
	if refusal, ok := errors.AsType[fixture.Refusal](err); ok {
		return server.NewHandlerError(exposed{refusal})
	}
	return err
}

func attempt(ctx context.Context, name string, params mcp.MultiRoundTripParams) fixture.Attempt {
	var declared any
	if server.IsModernRequest(ctx) {
		declared = server.RequestProtocolInfoFromContext(ctx).ClientCapabilities
	} else if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		declared = session.GetClientCapabilities()
	}
	responses := fixture.Object{}
	for key := range params.InputResponses {
		// The key's input says which of the SDK's readers is to judge the answer. Other keys are numbers or forms.
		var answer any = params.InputResponses[key]
		switch fixture.Fixed.Inputs[key].Method {
		case "elicitation/create":
			answer = server.ElicitationResponse(params.InputResponses, key)
		case "sampling/createMessage":
			answer = server.SamplingResponse(params.InputResponses, key)
		case "roots/list":
			answer = server.RootsResponse(params.InputResponses, key)
		}
		if object := fixture.AsObject(answer); object != nil {
			responses[key] = object
		}
	}
	return fixture.Attempt{Tool: name, State: params.RequestState, Responses: responses, Declared: fixture.AsObject(declared)}
}

func inputRequests(step fixture.Step) *server.InputRequestBuilder {
	builder := server.NewInputRequestBuilder(step.State)
	for key, input := range step.Inputs {
		switch input.Method {
		case "elicitation/create":
			builder.Elicit(key, *shared.Must(shared.Convert[mcp.ElicitationParams](input.Params)))
		case "sampling/createMessage":
			builder.Sample(key, *shared.Must(shared.Convert[mcp.CreateMessageParams](input.Params)))
		default:
			builder.Roots(key)
		}
	}
	return builder
}

func ask(ctx context.Context, request call, asker fixture.Asker) (result, error) {
	step, err := asker(attempt(ctx, request.Params.Name, request.Params.MultiRoundTripParams))
	switch {
	case err != nil && server.IsModernRequest(ctx):
		return nil, refused(err)
	case err != nil:
		// A legacy session has no code for a missing capability.
		return mcp.NewToolResultError(err.Error()), nil
	case step.Inputs == nil:
		return mcp.NewToolResultText(step.Text), nil
	}
	return inputRequests(step).ToolResult(), nil
}

func addAsking(s *server.MCPServer) {
	const description = "Asks for input"
	for name, asker := range fixture.Askers() {
		s.AddTool(tool(name, description), func(ctx context.Context, request call) (result, error) { return ask(ctx, request, asker) })
	}
	s.AddTool(tool("test_sampling", description, text("prompt")), func(ctx context.Context, request call) (result, error) {
		return ask(ctx, request, fixture.Once("sample", fixture.Sample(request.GetString("prompt", ""))))
	})
	s.AddTool(tool("test_elicitation", description, text("message")), func(ctx context.Context, request call) (result, error) {
		return ask(ctx, request, fixture.Once("form", fixture.Form(request.GetString("message", ""))))
	})
	for name, inSession := range map[string]func(context.Context, mcp.ElicitationParams) (result, error){
		"test_elicitation_url": visit, "test_elicitation_url_required": requireVisit,
	} {
		s.AddTool(tool(name, description), func(ctx context.Context, request call) (result, error) {
			if server.IsModernRequest(ctx) {
				return ask(ctx, request, fixture.Once("visit", fixture.Visit("")))
			}
			input := fixture.Visit(rand.Text())
			if err := attempt(ctx, name, mcp.MultiRoundTripParams{}).Require(map[string]fixture.Input{"visit": input}); err != nil {
				return mcp.NewToolResultError(err.Error()), nil
			}
			return inSession(ctx, *shared.Must(shared.Convert[mcp.ElicitationParams](input.Params)))
		})
	}
}

func visit(ctx context.Context, params mcp.ElicitationParams) (result, error) {
	s, session := server.ServerFromContext(ctx), server.ClientSessionFromContext(ctx)
	answer, err := s.RequestURLElicitation(ctx, session, params.ElicitationID, params.URL, params.Message)
	if err != nil {
		return nil, err
	}
	if answer.Action == mcp.ElicitationResponseActionAccept {
		err = s.SendElicitationComplete(ctx, session, params.ElicitationID)
	}
	return mcp.NewToolResultText("action=" + string(answer.Action)), err
}

func requireVisit(_ context.Context, params mcp.ElicitationParams) (result, error) {
	return nil, mcp.URLElicitationRequiredError{Elicitations: []mcp.ElicitationParams{params}}
}
