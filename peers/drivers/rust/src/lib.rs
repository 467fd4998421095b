//! What the driver and the fixture server both use.

use serde::{Serialize, de::DeserializeOwned};

/// The version of `rmcp` that Cargo.toml pins.
pub fn sdk_version() -> &'static str {
    let pinned = include_str!("../Cargo.toml").split_once("rmcp = { version = \"=");
    pinned.and_then(|(_, rest)| rest.split('"').next()).unwrap_or("unknown")
}

/// Makes an SDK's type of any value that has the same JSON.
pub fn convert<T: DeserializeOwned>(value: impl Serialize) -> serde_json::Result<T> {
    serde_json::from_value(serde_json::to_value(value)?)
}
