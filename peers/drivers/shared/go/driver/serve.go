package driver

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"time"

	"mcpspar/shared"
)

// Connection is one client of an SDK.
type Connection interface {
	// Obey carries out any command but cancel and close. The context outlives the call, until the command
	// is cancelled or the client is closed.
	Obey(context.Context, *Command) (any, error)
	Close()
}

// Driver is what differs between the SDKs.
type Driver struct {
	Module    string
	Revisions []string
	Features  []string
	New       func(settings *Command) Connection
	// Details gives the code and the data of an error, if the SDK tells them.
	Details func(error) Object
}

type client struct {
	Connection
	settings *Command
	cancels  map[int]context.CancelFunc
}

// Serve obeys commands until the input ends.
func (d Driver) Serve() {
	Say(Object{
		"protocol": 1, "name": d.Module, "version": shared.Version(d.Module),
		"revisions": d.Revisions, "transports": []string{"http", "stdio"}, "features": d.Features,
	})
	clients := map[string]*client{}
	input := json.NewDecoder(os.Stdin)
	input.UseNumber()
	for {
		command := &Command{Params: Object{}, Answers: Object{}}
		if err := input.Decode(command); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			log.Fatalf("A command cannot be read: %v", err)
		}
		work := accept(clients, command, d.New)
		go func() { Say(d.outcome(command, work)) }()
	}
}

// accept does what has to happen in the order of the commands, and returns the rest.
func accept(clients map[string]*client, command *Command, connect func(*Command) Connection) func() (any, error) {
	if command.Command == "connect" || command.Command == "watch" {
		command.closed = make(chan struct{})
		clients[command.Client] = &client{connect(command), command, map[int]context.CancelFunc{}}
	}
	c := clients[command.Client]
	switch {
	case c == nil && command.Command == "close":
		return func() (any, error) { return nil, nil }
	case c == nil:
		return func() (any, error) { return nil, Unsupported("the command " + command.Command + " without a client") }
	case command.Command == "cancel":
		if cancel := c.cancels[command.Target]; cancel != nil {
			cancel()
		}
		return func() (any, error) { return nil, nil }
	case command.Command == "close":
		delete(clients, command.Client)
		return func() (any, error) { c.close(); return nil, nil }
	}
	if command.Progress {
		command.askForProgress()
	}
	ctx, cancel := context.WithCancel(context.Background())
	c.cancels[command.ID] = cancel
	return func() (any, error) {
		defer wantingProgress.Delete(command.token())
		if command.TimeoutMs > 0 {
			// A deadline would also end a stream that a connect leaves open.
			defer time.AfterFunc(time.Duration(command.TimeoutMs)*time.Millisecond, cancel).Stop()
		}
		return c.Obey(ctx, command)
	}
}

// close ends the calls first, as a Go program does: closing a session waits for them.
func (c *client) close() {
	close(c.settings.closed)
	for _, cancel := range c.cancels {
		cancel()
	}
	c.Close()
}

func (d Driver) outcome(command *Command, work func() (any, error)) Object {
	result, err := work()
	if what, ok := errors.AsType[Unsupported](err); ok {
		return Object{"id": command.ID, "unsupported": what}
	}
	if err != nil {
		failure := Object{}
		if d.Details != nil {
			failure = d.Details(err)
		}
		failure["message"] = err.Error()
		return Object{"id": command.ID, "error": failure}
	}
	if result == nil {
		result = Object{}
	}
	return Object{"id": command.ID, "result": result}
}
