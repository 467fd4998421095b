package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcpspar/shared"
	"mcpspar/shared/fixture"
)

func addPrompts(server *mcp.Server) {
	for _, prompt := range fixture.Prompts() {
		listed := &mcp.Prompt{Name: prompt.Name, Description: prompt.Description}
		for _, name := range prompt.Arguments {
			listed.Arguments = append(listed.Arguments, &mcp.PromptArgument{Name: name, Required: true})
		}
		server.AddPrompt(listed, func(_ context.Context, request *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			// The SDK leaves a required argument to the handler.
			if missing := prompt.Missing(request.Params.Arguments); missing != nil {
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: missing.Error()}
			}
			return render(prompt.Render(request.Params.Arguments))
		})
	}
	server.AddPrompt(&mcp.Prompt{Name: "test_input_required_result_prompt", Description: "Asks for input"},
		func(_ context.Context, request *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			step, err := fixture.AskForContext(fixture.Attempt{
				Responses: fixture.AsObject(request.Params.InputResponses),
				Declared:  declared(request.ClientCapabilities()),
			})
			if err != nil {
				return nil, refused(err, request.ProtocolVersion())
			} else if step.Inputs != nil {
				return &mcp.GetPromptResult{InputRequests: inputRequests(step)}, nil
			}
			return render([]fixture.Object{fixture.FromUser(step.Text)}, nil)
		})
}

func complete(_ context.Context, request *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
	values := []string{}
	if reference := request.Params.Ref; reference.Type == "ref/prompt" {
		var err error
		if values, err = fixture.Complete(reference.Name, request.Params.Argument.Name); err != nil {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
		}
	}
	return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{Values: values}}, nil
}

func render(messages []fixture.Object, err error) (*mcp.GetPromptResult, error) {
	if err != nil {
		return nil, err
	}
	return shared.Convert[mcp.GetPromptResult](fixture.Object{"messages": messages})
}

func reading(contents *mcp.ResourceContents) (*mcp.ReadResourceResult, error) {
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{contents}}, nil
}

func addResources(server *mcp.Server) {
	for name, fixed := range fixture.Fixed.Resources {
		server.AddResource(&mcp.Resource{URI: "test://" + name, Name: name, Description: "A fixed resource", MIMEType: fixed.MIMEType},
			func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
				return reading(&mcp.ResourceContents{Text: fixed.Text, Blob: fixed.Blob})
			})
	}
	server.AddResourceTemplate(
		&mcp.ResourceTemplate{URITemplate: "test://template/{id}/data", Name: "template", Description: "Repeats its id", MIMEType: "application/json"},
		func(_ context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
			return reading(&mcp.ResourceContents{Text: fixture.TemplateData(request.Params.URI)})
		})
	server.AddResourceTemplate(&mcp.ResourceTemplate{URITemplate: "test://unreadable/{id}", Name: "unreadable", Description: "Always fails"},
		func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
			return nil, fixture.ErrAlways
		})
	server.AddResourceTemplate(&mcp.ResourceTemplate{URITemplate: fixture.FileTemplate, Name: "files", Description: "The files under a root", MIMEType: "text/plain"},
		func(_ context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
			text, ok := fixture.ReadFile(request.Params.URI)
			if !ok {
				return nil, mcp.ResourceNotFoundError(request.Params.URI)
			}
			return reading(&mcp.ResourceContents{Text: text})
		})
}
