package main

import (
	"context"
	"maps"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcpspar/shared/fixture"
)

// A subscription is to one URI, of a legacy session or of a listen request.
type subscription struct {
	uri     string
	session server.ClientSession
	listen  string
}

func addChanges(s *server.MCPServer, hooks *server.Hooks) {
	for _, list := range []string{"tool", "prompt", "resource"} {
		add(s, tool("test_trigger_"+list+"_change", "Announces a change"), func(context.Context, call) (string, error) {
			s.SendNotificationToAllClients("notifications/"+list+"s/list_changed", nil)
			return "Announced.", nil
		})
	}

	// The SDK acknowledges subscriptions to resources, and leaves it to these hooks to keep them.
	var announcers sync.Map
	hooks.AddAfterSubscribe(func(ctx context.Context, _ any, request *mcp.SubscribeRequest, _ *mcp.EmptyResult) {
		session := server.ClientSessionFromContext(ctx)
		announcers.Store(subscription{uri: request.Params.URI, session: session}, func(params fixture.Object) error {
			return s.SendNotificationToSpecificClient(session.SessionID(), mcp.MethodNotificationResourceUpdated, params)
		})
	})
	hooks.AddAfterUnsubscribe(func(ctx context.Context, _ any, request *mcp.UnsubscribeRequest, _ *mcp.EmptyResult) {
		announcers.Delete(subscription{uri: request.Params.URI, session: server.ClientSessionFromContext(ctx)})
	})
	hooks.AddBeforeSubscriptionsListen(func(ctx context.Context, id any, request *mcp.SubscriptionsListenRequest) {
		for _, uri := range request.Params.Notifications.ResourceSubscriptions {
			key := subscription{uri, server.ClientSessionFromContext(ctx), fixture.Show(id)}
			announcers.Store(key, func(params fixture.Object) error {
				if err := ctx.Err(); err != nil {
					return err
				}
				params = maps.Clone(params)
				params["_meta"] = fixture.Object{mcp.MetaKeySubscriptionID: id}
				return s.SendNotificationToClient(ctx, mcp.MethodNotificationResourceUpdated, params)
			})
		}
	})
	add(s, tool("test_trigger_resource_update", "Announces an update of a resource", text("uri")), func(_ context.Context, request call) (string, error) {
		uri := request.GetString("uri", "")
		for key, announce := range announcers.Range {
			// One that cannot be reached has ended.
			if key.(subscription).uri == uri && announce.(func(fixture.Object) error)(fixture.Object{"uri": uri}) != nil {
				announcers.Delete(key)
			}
		}
		return "Announced.", nil
	})
}
