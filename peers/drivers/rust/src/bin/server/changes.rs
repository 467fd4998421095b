//! The fixtures that announce a change. The SDK leaves it to the application to keep the subscribers.

use std::{collections::HashMap, sync::LazyLock, time::Duration};

use rmcp::{
    Peer, RoleServer,
    handler::server::wrapper::Parameters,
    model::*,
    schemars,
    service::{SubscriptionContext, SubscriptionSink},
    tool, tool_router,
};
use serde::Deserialize;
use serde_json::json;
use tokio::sync::{Mutex, watch};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use crate::{
    data::{Context, is_modern, typed},
    handler::Fixtures,
};

type Shared<Key, Value> = LazyLock<Mutex<HashMap<Key, Value>>>;

/// The legacy sessions that subscribed, by session and URI.
pub static SUBSCRIBED: Shared<(Uuid, String), Peer<RoleServer>> = LazyLock::new(Mutex::default);

/// The open subscriptions, each with what ends it.
static LISTENING: Shared<Uuid, (SubscriptionSink, CancellationToken)> = LazyLock::new(Mutex::default);

/// How many subscriptions are accepted and not yet listening. The SDK acknowledges one in between.
static STARTING: LazyLock<watch::Sender<usize>> = LazyLock::new(watch::Sender::default);

pub fn accept() {
    STARTING.send_modify(|count| *count += 1);
}

/// All that a client may know to be open.
async fn listening() -> Vec<(SubscriptionSink, CancellationToken)> {
    let mut starting = STARTING.subscribe();
    if tokio::time::timeout(Duration::from_secs(2), starting.wait_for(|count| *count == 0)).await.is_err() {
        // One was dropped before its acknowledgment.
        STARTING.send_replace(0);
    }
    LISTENING.lock().await.values().cloned().collect()
}

pub async fn listen(subscription: SubscriptionContext) {
    let (key, ended) = (Uuid::new_v4(), CancellationToken::new());
    LISTENING.lock().await.insert(key, (subscription.sink().clone(), ended.clone()));
    STARTING.send_modify(|count| *count = count.saturating_sub(1));
    ended.run_until_cancelled(subscription.cancelled()).await;
    LISTENING.lock().await.remove(&key);
}

async fn announce(notification: ServerNotification, sessions: Vec<Peer<RoleServer>>) -> String {
    // A sink refuses what its subscription did not ask for, and a session may have ended.
    for (sink, _) in listening().await {
        let _ = sink.send(notification.clone()).await;
    }
    for session in sessions {
        let _ = session.send_notification(notification.clone()).await;
    }
    "Announced.".into()
}

async fn announce_change(list: &str, context: Context) -> String {
    let sessions = if is_modern(&context) { vec![] } else { vec![context.peer] };
    announce(typed(json!({ "method": format!("notifications/{list}/list_changed") })), sessions).await
}

#[derive(Deserialize, schemars::JsonSchema)]
struct Located {
    uri: String,
}

#[tool_router(router = changing_tools, vis = "pub")]
impl Fixtures {
    /// Announces a change
    #[tool]
    async fn test_trigger_tool_change(context: Context) -> String {
        announce_change("tools", context).await
    }

    /// Announces a change
    #[tool]
    async fn test_trigger_prompt_change(context: Context) -> String {
        announce_change("prompts", context).await
    }

    /// Announces a change
    #[tool]
    async fn test_trigger_resource_change(context: Context) -> String {
        announce_change("resources", context).await
    }

    /// Announces an update of a resource
    #[tool]
    async fn test_trigger_resource_update(Parameters(Located { uri }): Parameters<Located>) -> String {
        let subscribed = SUBSCRIBED.lock().await.clone();
        let sessions = subscribed.into_iter().filter(|((_, watched), _)| *watched == uri).map(|(_, peer)| peer);
        let update = json!({ "method": "notifications/resources/updated", "params": { "uri": uri } });
        announce(typed(update), sessions.collect()).await
    }

    /// Ends the subscriptions that watch a resource
    #[tool]
    async fn test_trigger_subscription_end(Parameters(Located { uri }): Parameters<Located>) -> String {
        for (sink, ended) in listening().await {
            if sink.accepted().resource_subscriptions.iter().flatten().any(|watched| *watched == uri) {
                ended.cancel();
            }
        }
        "Ending.".into()
    }
}
