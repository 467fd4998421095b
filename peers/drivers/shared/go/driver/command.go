// Package driver has the driver protocol of docs/drivers.md, as far as it is the same for every SDK.
package driver

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"sync"

	"mcpspar/shared"
)

// Object is a JSON object.
type Object = map[string]any

// Command has the members of all the commands.
type Command struct {
	ID      int
	Command string
	Client  string

	URL            string
	Transport      string
	Argv           []string
	Mode           string
	Capabilities   Object
	Answers        Object
	HoldAnswers    bool `json:"hold_answers"`
	Headers        map[string]string
	Credentials    *Credentials
	ProbeTimeoutMs int `json:"probe_timeout_ms"`

	Method    string
	Params    Object
	Manual    bool
	Progress  bool
	Task      bool
	TimeoutMs int `json:"timeout_ms"`

	Filter Object
	Target int
	Roots  []Object

	closed chan struct{}
}

// Unsupported is the error for what the SDK cannot do.
type Unsupported string

func (what Unsupported) Error() string { return string(what) }

var output sync.Mutex

// Say writes one line of the protocol.
func Say(message Object) {
	line, err := json.Marshal(message)
	if err != nil {
		line, _ = json.Marshal(Object{"id": message["id"], "broken": "it cannot be written as JSON: " + err.Error()})
	}
	output.Lock()
	defer output.Unlock()
	fmt.Fprintf(os.Stdout, "%s\n", line)
}

// Report says an event of the client that this command connected.
func (c *Command) Report(event string, members Object) {
	members["event"], members["client"] = event, c.Client
	Say(members)
}

// Answer is the application's handler for each method in the answers of a connect command.
func Answer[Result any](ctx context.Context, settings *Command, method string, params any) (*Result, error) {
	settings.Report("input", Object{"method": method, "params": params})
	if settings.HoldAnswers {
		select {
		case <-ctx.Done():
			settings.Report("answer-cancelled", Object{"params": params})
		case <-settings.closed:
		}
	}
	// An application's numbers are float64. To a validator, the json.Number that Convert gives is a string.
	result := new(Result)
	return result, json.Unmarshal(shared.Must(json.Marshal(settings.Answers[method])), result)
}

// Call makes an SDK's call, with a value in place of its typed parameters.
func Call[Params, Result any](
	ctx context.Context, call func(context.Context, *Params) (Result, error), value any,
) (any, error) {
	params, err := shared.Convert[Params](value)
	if err != nil {
		return nil, Unsupported("parameters that its types cannot hold: " + err.Error())
	}
	return call(ctx, params)
}

// NoResult fits a call that gives only an error to Call.
func NoResult[Params any](call func(context.Context, Params) error) func(context.Context, Params) (any, error) {
	return func(ctx context.Context, params Params) (any, error) { return nil, call(ctx, params) }
}

// wantingProgress has the requests under way, by token. Both SDKs leave tokens to the application.
var wantingProgress sync.Map

func (c *Command) askForProgress() {
	meta, ok := c.Params["_meta"].(Object)
	if !ok {
		meta = Object{}
	}
	meta["progressToken"] = c.token()
	c.Params["_meta"] = meta
	wantingProgress.Store(meta["progressToken"], c.ID)
}

func (c *Command) token() string { return fmt.Sprint("command-", c.ID) }

// ReportProgress says the event for the request that has this token.
func ReportProgress(token, params any) {
	if id, ok := wantingProgress.Load(fmt.Sprint(token)); ok {
		Say(Object{"event": "progress", "id": id, "params": params})
	}
}
