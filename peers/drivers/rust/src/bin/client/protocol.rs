//! The driver protocol's messages. See docs/drivers.md.

use std::{collections::HashMap, fmt};

use rmcp::{ServiceError, model::JsonObject};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::oauth::Credentials;

/// The members of all the commands.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Command {
    pub id: u64,
    pub command: String,
    pub client: String,

    pub url: Option<String>,
    pub argv: Vec<String>,
    pub mode: String,
    pub capabilities: JsonObject,
    pub answers: JsonObject,
    pub hold_answers: bool,
    pub headers: HashMap<String, String>,
    pub credentials: Option<Credentials>,

    pub method: String,
    pub params: JsonObject,
    pub manual: bool,
    pub progress: bool,
    pub task: bool,
    pub timeout_ms: Option<u64>,

    pub filter: JsonObject,
    pub target: u64,
    pub roots: Value,
}

/// The error for what the SDK cannot do.
#[derive(Debug)]
pub struct Unsupported(pub String);

impl fmt::Display for Unsupported {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Unsupported {}

pub fn say(message: Value) {
    println!("{message}");
}

/// Says how a command ended, with what the application would learn.
pub fn conclude(id: u64, outcome: anyhow::Result<Value>) {
    say(match outcome {
        Ok(Value::Null) => json!({ "id": id, "result": {} }),
        Ok(result) => json!({ "id": id, "result": result }),
        Err(error) if error.is::<Unsupported>() => json!({ "id": id, "unsupported": error.to_string() }),
        Err(error) => match error.downcast_ref() {
            Some(ServiceError::McpError(refusal)) => json!({ "id": id, "error": refusal }),
            _ => json!({ "id": id, "error": { "message": error.to_string() } }),
        },
    });
}
