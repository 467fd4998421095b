//! The driver of the Rust SDK: each command as a call on its public API.
#![expect(deprecated, reason = "sampling, roots and logging are judged too")]

mod application;
mod connection;
mod oauth;
mod protocol;

use std::{collections::HashMap, sync::Arc};

use rmcp::model::ProtocolVersion;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};

use connection::Connection;
use protocol::{Command, Unsupported, conclude, say};

const FEATURES: &str = "mode-auto mode-legacy mode-pin connect-timeout listen cancel input-auto input-manual \
    input-events held-answers elicitation elicitation-url sampling sampling-tools roots roots-change \
    tasks-extension oauth oauth-client-metadata oauth-pre-registered oauth-client-secret oauth-private-key-jwt \
    oauth-enterprise oauth-issuer-binding oauth-callback";

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    // The SDK's future for a JWT's exchange is not `Send`.
    tokio::task::LocalSet::new().run_until(serve()).await
}

async fn serve() -> anyhow::Result<()> {
    say(json!({
        "protocol": 1,
        "name": "rmcp",
        "version": mcpspar_rust::sdk_version(),
        "revisions": ProtocolVersion::KNOWN_VERSIONS,
        "transports": ["http", "stdio"],
        "features": FEATURES.split_whitespace().collect::<Vec<_>>(),
    }));
    let mut connections = HashMap::new();
    let mut lines = BufReader::new(tokio::io::stdin()).lines();
    while let Some(line) = lines.next_line().await? {
        let command: Arc<Command> = Arc::new(serde_json::from_str(&line)?);
        let id = command.id;
        if command.command == "connect" {
            connections.insert(command.client.clone(), Arc::new(Connection::new(command.clone())));
        }
        let connection = match command.command.as_str() {
            "close" => connections.remove(&command.client),
            _ => connections.get(&command.client).cloned(),
        };
        match connection {
            // Tasks begin in the order of their commands, so a `cancel` finds its target.
            Some(connection) => {
                drop(tokio::task::spawn_local(async move { conclude(id, connection.obey(&command).await) }))
            }
            None if command.command == "close" => conclude(id, Ok(Value::Null)),
            None => conclude(id, Err(Unsupported(format!("the command {}", command.command)).into())),
        }
    }
    Ok(())
}
