//! The fixture tools that ask the client for no input.

use std::{
    collections::HashMap,
    sync::{LazyLock, Mutex},
    time::Duration,
};

use rmcp::{
    Json,
    handler::server::{
        tool::{ToolRoute, ToolRouter},
        wrapper::Parameters,
    },
    model::*,
    schemars,
    service::PeerRequestOptions,
    tool, tool_router,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    data::{Context, FIXED, Outcome, each, internal, is_modern, saying, typed},
    handler::Fixtures,
};

/// The state of each slow run, whichever session or request began it.
static RUNS: LazyLock<Mutex<HashMap<String, &str>>> = LazyLock::new(Mutex::default);

pub fn without_arguments(name: &'static str, description: &'static str) -> Tool {
    Tool::new(name, description, typed::<JsonObject>(json!({ "type": "object" })))
}

pub fn router() -> ToolRouter<Fixtures> {
    let mut router = Fixtures::plain_tools();
    let mut add = |name, description, result: CallToolResult| {
        router.add_route(ToolRoute::new(without_arguments(name, description), move || result.clone()));
    };
    for (name, fixed) in each("tools") {
        add(name, fixed["description"].as_str().unwrap_or_default(), typed(&fixed["result"]));
    }
    // The SDK lists everything on one page.
    add("test_first_page", "Marks an end of the listing", saying("First."));
    add("test_last_page", "Marks an end of the listing", saying("Last."));
    let link = json!({ "type": "resource_link", "uri": "test://static-text", "name": "static-text" });
    add("test_resource_link", "Returns a link", CallToolResult::success(vec![typed(link)]));
    router
}

#[derive(Deserialize, schemars::JsonSchema)]
struct Terms {
    a: f64,
    b: f64,
}

#[derive(Serialize, schemars::JsonSchema)]
struct Sum {
    sum: f64,
}

#[derive(Deserialize, schemars::JsonSchema)]
struct Keyed {
    key: String,
}

#[derive(Deserialize, schemars::JsonSchema)]
struct Region {
    region: Option<String>,
}

#[derive(Deserialize, Serialize, schemars::JsonSchema)]
struct Mirrored {
    count: Option<i64>,
    urgent: Option<bool>,
    place: Option<HashMap<String, String>>,
}

/// The SDK checks arguments by their Rust type, and never by a schema.
#[derive(Deserialize, Serialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Contact {
    name: Option<String>,
    address: Option<HashMap<String, String>>,
    contact_method: Option<String>,
    phone: Option<String>,
    email: Option<String>,
}

fn schema(fixed: &Value) -> std::sync::Arc<JsonObject> {
    typed::<JsonObject>(fixed).into()
}

async fn report_progress(context: &Context, progress: f64) -> Outcome<()> {
    let Some(token) = context.meta.get_progress_token() else { return Ok(()) };
    context
        .peer
        .notify_progress(ProgressNotificationParam::new(token, progress).with_total(100.0))
        .await
        .map_err(internal)
}

#[tool_router(router = plain_tools)]
impl Fixtures {
    /// Adds two numbers
    #[tool]
    fn test_structured_content(Parameters(Terms { a, b }): Parameters<Terms>) -> Json<Sum> {
        Json(Sum { sum: a + b })
    }

    /// Has a schema with the keywords of 2020-12
    #[tool(input_schema = schema(&FIXED["richSchema"]))]
    fn json_schema_2020_12_tool(Parameters(contact): Parameters<Contact>) -> Result<String, String> {
        let way = match contact.contact_method.as_deref() {
            Some("phone") => &contact.phone,
            Some("email") | None => &contact.email,
            Some(_) => &None,
        };
        way.as_ref().map(|_| json!(contact).to_string()).ok_or("The way of contact is missing".into())
    }

    /// Has an argument that is mirrored in a header
    #[tool(input_schema = schema(&FIXED["mirrored"]["test_x_mcp_header"]))]
    fn test_x_mcp_header(Parameters(Region { region }): Parameters<Region>) -> String {
        format!("region={}", region.unwrap_or_default())
    }

    /// Has arguments of each kind that is mirrored in a header
    #[tool(input_schema = schema(&FIXED["mirrored"]["test_x_mcp_header_types"]))]
    fn test_x_mcp_header_types(Parameters(given): Parameters<Mirrored>) -> String {
        json!(given).to_string()
    }

    /// Reports progress
    #[tool]
    async fn test_tool_with_progress(context: Context) -> Outcome<String> {
        for progress in [0.0, 50.0, 100.0] {
            report_progress(&context, progress).await?;
        }
        Ok("Done.".into())
    }

    /// Logs three lines, if logs are wanted
    #[tool]
    async fn test_tool_with_logging(&self, context: Context) -> Outcome<String> {
        // The SDK sends whatever is logged.
        let in_session = self.log_level.lock().unwrap().or(Some(LoggingLevel::Debug));
        let level = if is_modern(&context) { context.meta.log_level() } else { in_session };
        if matches!(level, Some(LoggingLevel::Debug | LoggingLevel::Info)) {
            for stage in ["starting", "working", "finishing"] {
                let line = LoggingMessageNotificationParam::new(LoggingLevel::Info, json!(stage));
                context.peer.notify_logging_message(line).await.map_err(internal)?;
            }
        }
        Ok("Done.".into())
    }

    /// Logs three lines, if logs are wanted
    #[tool]
    async fn test_logging_tool(&self, context: Context) -> Outcome<String> {
        self.test_tool_with_logging(context).await
    }

    /// Runs until it is cancelled
    #[tool]
    async fn test_slow_tool(Parameters(Keyed { key }): Parameters<Keyed>, context: Context) -> String {
        RUNS.lock().unwrap().insert(key.clone(), "running");
        // The client may be gone already.
        let _ = report_progress(&context, 0.0).await;
        let slept = context.ct.run_until_cancelled(tokio::time::sleep(Duration::from_secs(30))).await;
        let state = slept.map_or("stopped", |()| "finished");
        RUNS.lock().unwrap().insert(key, state);
        state.into()
    }

    /// Tells how a run of test_slow_tool is doing
    #[tool]
    fn test_slow_tool_state(Parameters(Keyed { key }): Parameters<Keyed>) -> String {
        RUNS.lock().unwrap().get(&key).copied().unwrap_or("unknown").into()
    }

    /// Pings the client, and cancels the ping at once
    #[tool]
    async fn test_withdrawn_ping(context: Context) -> Outcome<String> {
        if !is_modern(&context) {
            let ping =
                context.peer.send_cancellable_request(PingRequest::default().into(), PeerRequestOptions::no_options());
            ping.await.map_err(internal)?.cancel(None).await.map_err(internal)?;
        }
        Ok("Withdrawn.".into())
    }
}
