//! Puts the fixtures together as one server. Over HTTP there is one for each session or modern request.

use std::sync::{Arc, LazyLock, Mutex};

use rmcp::{ServerHandler, handler::server::tool::ToolRouter, model::*, service::SubscriptionContext, tool_handler};
use serde_json::json;
use uuid::Uuid;

use crate::{
    asking, changes,
    data::{Context, Outcome, typed},
    offerings,
    tasks::TASKS,
    tools,
};

#[derive(Clone)]
pub struct Fixtures {
    pub session: Uuid,
    pub log_level: Arc<Mutex<Option<LoggingLevel>>>,
}

impl Default for Fixtures {
    fn default() -> Self {
        Self { session: Uuid::new_v4(), log_level: Arc::default() }
    }
}

static TOOLS: LazyLock<ToolRouter<Fixtures>> =
    LazyLock::new(|| tools::router() + asking::router() + Fixtures::changing_tools() + Fixtures::task_tools());

type Page = Option<PaginatedRequestParams>;

#[tool_handler(router = TOOLS)]
impl ServerHandler for Fixtures {
    fn get_info(&self) -> ServerConfig {
        let capabilities = typed(json!({
            "tools": { "listChanged": true },
            "prompts": { "listChanged": true },
            "resources": { "listChanged": true, "subscribe": true },
            "logging": {},
            "completions": {},
            "extensions": { TASKS_EXTENSION_ID: {} },
        }));
        ServerConfig::new(capabilities).with_server_info(Implementation::new("rmcp", mcpspar_rust::sdk_version()))
    }

    async fn set_level(&self, request: SetLevelRequestParams, _: Context) -> Outcome<()> {
        *self.log_level.lock().unwrap() = Some(request.level);
        Ok(())
    }

    async fn complete(&self, request: CompleteRequestParams, _: Context) -> Outcome<CompleteResult> {
        offerings::complete(&request.r#ref)
    }

    async fn list_prompts(&self, page: Page, _: Context) -> Outcome<ListPromptsResult> {
        offerings::first(page).map(|()| ListPromptsResult::with_all_items(offerings::prompts()))
    }

    async fn get_prompt(&self, request: GetPromptRequestParams, context: Context) -> Outcome<GetPromptResponse> {
        offerings::render(request, &context).await
    }

    async fn list_resources(&self, page: Page, _: Context) -> Outcome<ListResourcesResult> {
        offerings::first(page).map(|()| ListResourcesResult::with_all_items(offerings::resources()))
    }

    async fn list_resource_templates(&self, page: Page, _: Context) -> Outcome<ListResourceTemplatesResult> {
        offerings::first(page).map(|()| ListResourceTemplatesResult::with_all_items(offerings::templates()))
    }

    async fn read_resource(&self, request: ReadResourceRequestParams, _: Context) -> Outcome<ReadResourceResponse> {
        offerings::read(&request.uri).map(|contents| ReadResourceResult::new(vec![contents]).into())
    }

    async fn subscribe(&self, request: SubscribeRequestParams, context: Context) -> Outcome<()> {
        changes::SUBSCRIBED.lock().await.insert((self.session, request.uri), context.peer);
        Ok(())
    }

    async fn unsubscribe(&self, request: UnsubscribeRequestParams, _: Context) -> Outcome<()> {
        changes::SUBSCRIBED.lock().await.remove(&(self.session, request.uri));
        Ok(())
    }

    fn accepted_subscription_filter(&self, requested: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        changes::accept();
        Some(requested.clone())
    }

    async fn listen(&self, subscription: SubscriptionContext) -> Outcome<()> {
        changes::listen(subscription).await;
        Ok(())
    }

    async fn get_task(&self, request: GetTaskParams, _: Context) -> Outcome<GetTaskResult> {
        TASKS.get_task(&request.task_id).map(GetTaskResult::new)
    }

    async fn update_task(&self, request: UpdateTaskParams, _: Context) -> Outcome<()> {
        TASKS.update_task(&request.task_id, request.input_responses)
    }

    async fn cancel_task(&self, request: CancelTaskParams, _: Context) -> Outcome<()> {
        TASKS.cancel_task(&request.task_id)
    }
}
