package main

import (
	"context"
	"encoding/base64"
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcpspar/shared/fixture"
)

func addPrompts(s *server.MCPServer) {
	for _, prompt := range fixture.Prompts() {
		options := []mcp.PromptOption{mcp.WithPromptDescription(prompt.Description)}
		for _, name := range prompt.Arguments {
			options = append(options, mcp.WithArgument(name, mcp.RequiredArgument()))
		}
		s.AddPrompt(mcp.NewPrompt(prompt.Name, options...), func(_ context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			// The SDK leaves a required argument to the handler.
			if missing := prompt.Missing(request.Params.Arguments); missing != nil {
				return nil, refused(fixture.Refusal{Code: mcp.INVALID_PARAMS, Message: missing.Error()})
			}
			return render(prompt.Render(request.Params.Arguments))
		})
	}
	s.AddPrompt(mcp.NewPrompt("test_input_required_result_prompt", mcp.WithPromptDescription("Asks for input")),
		func(ctx context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			step, err := fixture.AskForContext(attempt(ctx, request.Params.Name, request.Params.MultiRoundTripParams))
			switch {
			case err != nil && server.IsModernRequest(ctx):
				return nil, refused(err)
			case err == nil && step.Inputs != nil:
				return inputRequests(step).PromptResult(), nil
			}
			return render([]fixture.Object{fixture.FromUser(step.Text)}, err)
		})
}

type completer struct{}

func (completer) CompletePromptArgument(
	_ context.Context, prompt string, argument mcp.CompleteArgument, _ mcp.CompleteContext,
) (*mcp.Completion, error) {
	values, err := fixture.Complete(prompt, argument.Name)
	return &mcp.Completion{Values: values}, refused(err)
}

func render(messages []fixture.Object, err error) (*mcp.GetPromptResult, error) {
	if err != nil {
		return nil, err
	}
	return mcp.ParseGetPromptResult(new(json.RawMessage(fixture.Show(fixture.Object{"messages": messages}))))
}

type (
	read     = mcp.ReadResourceRequest
	contents = []mcp.ResourceContents
)

func addResources(s *server.MCPServer) {
	for name, fixed := range fixture.Fixed.Resources {
		uri := "test://" + name
		var content mcp.ResourceContents = mcp.TextResourceContents{URI: uri, MIMEType: fixed.MIMEType, Text: fixed.Text}
		if fixed.Blob != nil {
			content = mcp.BlobResourceContents{URI: uri, MIMEType: fixed.MIMEType, Blob: base64.StdEncoding.EncodeToString(fixed.Blob)}
		}
		s.AddResource(mcp.NewResource(uri, name, mcp.WithResourceDescription("A fixed resource"), mcp.WithMIMEType(fixed.MIMEType)),
			func(context.Context, read) (contents, error) { return contents{content}, nil })
	}
	s.AddResourceTemplate(mcp.NewResourceTemplate("test://template/{id}/data", "template", mcp.WithTemplateDescription("Repeats its id")),
		func(_ context.Context, request read) (contents, error) {
			uri := request.Params.URI
			return contents{mcp.TextResourceContents{URI: uri, MIMEType: "application/json", Text: fixture.TemplateData(uri)}}, nil
		})
	s.AddResourceTemplate(mcp.NewResourceTemplate("test://unreadable/{id}", "unreadable", mcp.WithTemplateDescription("Always fails")),
		func(context.Context, read) (contents, error) { return nil, fixture.ErrAlways })
	s.AddResourceTemplate(mcp.NewResourceTemplate(fixture.FileTemplate, "files", mcp.WithTemplateDescription("The files under a root")),
		func(ctx context.Context, request read) (contents, error) {
			uri := request.Params.URI
			if text, ok := fixture.ReadFile(uri); ok {
				return contents{mcp.TextResourceContents{URI: uri, MIMEType: "text/plain", Text: text}}, nil
			}
			missing := fixture.Refusal{Code: mcp.RESOURCE_NOT_FOUND, Message: "No such file", Data: fixture.Object{"uri": uri}}
			if server.IsModernRequest(ctx) {
				missing.Code = mcp.INVALID_PARAMS
			}
			return nil, refused(missing)
		})
}
