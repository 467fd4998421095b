//! The fixtures that are only data, and the pieces that results are made of.

use std::sync::LazyLock;

use rmcp::{RoleServer, model::*, service::RequestContext};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

pub type Context = RequestContext<RoleServer>;
pub type Outcome<T = CallToolResponse> = Result<T, ErrorData>;

pub static FIXED: LazyLock<Value> = LazyLock::new(|| {
    let text = std::env::var_os("MCPSPAR_FIXTURE_DATA").and_then(|path| std::fs::read(path).ok());
    text.and_then(|text| serde_json::from_slice(&text).ok()).expect("MCPSPAR_FIXTURE_DATA has to name fixtures.json")
});

/// The members of one part of fixtures.json.
pub fn each(part: &str) -> impl Iterator<Item = (&'static str, &'static Value)> + use<> {
    FIXED[part].as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), value))
}

/// Makes an SDK's type of the fixtures' own JSON.
pub fn typed<T: DeserializeOwned>(value: impl Serialize) -> T {
    mcpspar_rust::convert(value).expect("a fixture fits the SDK's type")
}

pub fn saying(words: impl Into<String>) -> CallToolResult {
    CallToolResult::success(vec![ContentBlock::text(words)])
}

pub fn from_user(words: &str) -> Value {
    json!({ "role": "user", "content": { "type": "text", "text": words } })
}

pub fn internal(error: impl ToString) -> ErrorData {
    ErrorData::internal_error(error.to_string(), None)
}

pub fn is_modern(context: &Context) -> bool {
    context.protocol_version().is_some_and(|version| version.as_str() >= ProtocolVersion::V_2026_07_28.as_str())
}
