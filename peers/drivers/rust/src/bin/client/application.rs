//! The application's side of a client: its handlers.

use std::{collections::HashMap, sync::Arc};

use mcpspar_rust::convert;
use rmcp::{
    ClientHandler, RoleClient,
    model::*,
    service::{NotificationContext, RequestContext},
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tokio::sync::Mutex;

use crate::protocol::{Command, say};

#[derive(Clone)]
pub struct Application {
    pub settings: Arc<Command>,
    pub answers: Arc<Mutex<JsonObject>>,
    /// The command that each token's progress is for.
    pub progress: Arc<Mutex<HashMap<ProgressToken, u64>>>,
}

impl Application {
    pub fn new(settings: Arc<Command>) -> Self {
        let answers = Arc::new(Mutex::new(settings.answers.clone()));
        Self { settings, answers, progress: Arc::default() }
    }

    pub fn report(&self, event: &str, method: &str, params: impl Serialize) {
        say(json!({ "event": event, "client": self.settings.client, "method": method, "params": params }));
    }

    async fn answer<T: DeserializeOwned>(
        &self,
        method: &'static str,
        params: Value,
        context: RequestContext<RoleClient>,
    ) -> Result<T, ErrorData> {
        let Some(answer) = self.answers.lock().await.get(method).cloned() else {
            return Err(ErrorData::new(ErrorCode::METHOD_NOT_FOUND, method, None));
        };
        self.report("input", method, &params);
        if self.settings.hold_answers {
            context.ct.cancelled().await;
            self.report("answer-cancelled", method, &params);
        }
        convert(answer).map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }
}

type Notified = NotificationContext<RoleClient>;

impl ClientHandler for Application {
    fn get_info(&self) -> ClientConfig {
        let capabilities = convert(&self.settings.capabilities).unwrap_or_default();
        ClientConfig::new(capabilities, Implementation::new("mcpspar-driver", "1"))
    }

    async fn create_elicitation(
        &self,
        params: ElicitRequestParams,
        context: RequestContext<RoleClient>,
    ) -> Result<ElicitResult, ErrorData> {
        self.answer("elicitation/create", json!(params), context).await
    }

    async fn create_message(
        &self,
        params: CreateMessageRequestParams,
        context: RequestContext<RoleClient>,
    ) -> Result<CreateMessageResult, ErrorData> {
        self.answer("sampling/createMessage", json!(params), context).await
    }

    async fn list_roots(&self, context: RequestContext<RoleClient>) -> Result<ListRootsResult, ErrorData> {
        self.answer("roots/list", json!({}), context).await
    }

    async fn on_progress(&self, params: ProgressNotificationParam, _: Notified) {
        if let Some(id) = self.progress.lock().await.get(&params.progress_token) {
            say(json!({ "event": "progress", "id": id, "params": params }));
        }
    }

    async fn on_logging_message(&self, params: LoggingMessageNotificationParam, _: Notified) {
        self.report("notification", "notifications/message", params);
    }

    async fn on_resource_updated(&self, params: ResourceUpdatedNotificationParam, _: Notified) {
        self.report("notification", "notifications/resources/updated", params);
    }

    async fn on_resource_list_changed(&self, _: Notified) {
        self.report("notification", "notifications/resources/list_changed", json!({}));
    }

    async fn on_tool_list_changed(&self, _: Notified) {
        self.report("notification", "notifications/tools/list_changed", json!({}));
    }

    async fn on_prompt_list_changed(&self, _: Notified) {
        self.report("notification", "notifications/prompts/list_changed", json!({}));
    }
}
