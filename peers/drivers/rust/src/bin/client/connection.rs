//! One client of the SDK.

use std::{collections::HashMap, sync::Arc, time::Duration};

use anyhow::{Context, Result, anyhow, bail};
use mcpspar_rust::convert;
use rmcp::{
    RoleClient, ServiceError,
    model::*,
    service::{
        ClientLifecycleMode, PeerRequestOptions, RunningService, Subscription, SubscriptionEnd,
        serve_client_with_lifecycle as serve,
    },
    transport::{
        StreamableHttpClientTransport as Http, TokioChildProcess,
        streamable_http_client::StreamableHttpClientTransportConfig,
    },
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::{Mutex, RwLock};
use tokio_util::sync::CancellationToken;

use crate::{
    application::Application,
    oauth::Authorizer,
    protocol::{Command, Unsupported, say},
};

const MOST_POLLS: usize = 50;

type Client = RunningService<RoleClient, Application>;

pub struct Connection {
    application: Application,
    authorizer: Authorizer,
    client: RwLock<Option<Client>>,
    closed: CancellationToken,
    cancels: Mutex<HashMap<u64, CancellationToken>>,
}

impl Connection {
    pub fn new(settings: Arc<Command>) -> Self {
        Self {
            application: Application::new(settings.clone()),
            authorizer: Authorizer::new(settings),
            client: RwLock::default(),
            closed: CancellationToken::new(),
            cancels: Mutex::default(),
        }
    }

    pub async fn obey(&self, command: &Command) -> Result<Value> {
        match command.command.as_str() {
            "cancel" => self.canceller(command.target).await.cancel(),
            "close" => {
                self.closed.cancel();
                if let Some(client) = self.client.write().await.take() {
                    client.cancel().await?;
                }
            }
            _ => {
                // To drop a call's future is how an application cancels it.
                let cancelled = self.canceller(command.id).await;
                let limit = command.timeout_ms.map_or(Duration::MAX, Duration::from_millis);
                let work = tokio::time::timeout(limit, self.authorizer.signing_in(|| Box::pin(self.work(command))));
                return cancelled.run_until_cancelled(work).await.context("cancelled")??;
            }
        }
        Ok(Value::Null)
    }

    async fn canceller(&self, id: u64) -> CancellationToken {
        self.cancels.lock().await.entry(id).or_insert_with(|| self.closed.child_token()).clone()
    }

    async fn work(&self, command: &Command) -> Result<Value> {
        if command.command == "connect" {
            let client = self.connect(command).await?;
            let agreed = client.peer_info().context("the SDK knows nothing of the server")?;
            *self.client.write().await = Some(client);
            return Ok(json!({
                "revision": agreed.protocol_version,
                "server": agreed.server_info,
                "capabilities": agreed.capabilities,
            }));
        }
        let client = self.client.read().await;
        let client = client.as_ref().context("the client is not connected")?;
        match command.command.as_str() {
            "request" if command.task => call_as_task(client, command).await,
            "request" if command.progress => self.request_with_progress(client, command).await,
            "request" => request(client, command).await,
            "listen" => {
                let subscription = client.listen(convert(&command.filter)?).await?;
                let result = json!({ "filter": subscription.acknowledged() });
                let cancelled = self.canceller(command.id).await;
                tokio::spawn(follow(subscription, command.id, cancelled, self.application.clone()));
                Ok(result)
            }
            "roots" => {
                self.application.answers.lock().await.insert("roots/list".into(), json!({ "roots": command.roots }));
                Ok(json!(client.notify_roots_list_changed().await?))
            }
            other => bail!(Unsupported(format!("the command {other}"))),
        }
    }

    async fn connect(&self, settings: &Command) -> Result<Client> {
        let mode = match settings.mode.as_str() {
            "auto" => {
                ClientLifecycleMode::Auto { preferred_versions: vec![ProtocolVersion::LATEST], legacy_version: None }
            }
            "legacy" => ClientLifecycleMode::Initialize,
            pinned => ClientLifecycleMode::Discover { preferred_versions: vec![convert(pinned)?] },
        };
        let application = self.application.clone();
        let Some(url) = &settings.url else {
            let (program, arguments) = settings.argv.split_first().context("neither url nor argv")?;
            let mut server = tokio::process::Command::new(program);
            server.args(arguments);
            return Ok(serve(application, TokioChildProcess::new(server)?, mode).await?);
        };
        let mut config = StreamableHttpClientTransportConfig::with_uri(url.as_str());
        for (name, value) in &settings.headers {
            config.custom_headers.insert(name.parse()?, value.parse()?);
        }
        config.auth_header = self.authorizer.enterprise_token().await;
        Ok(match self.authorizer.http_client().await? {
            Some(http) => serve(application, Http::with_client(http, config), mode).await?,
            None => serve(application, Http::from_config(config), mode).await?,
        })
    }

    /// The SDK chooses each request's progress token, and tells it only through this call.
    async fn request_with_progress(&self, client: &Client, command: &Command) -> Result<Value> {
        let request = convert(json!({ "method": command.method, "params": command.params }))?;
        let mut progress = self.application.progress.lock().await;
        let handle = client.send_cancellable_request(request, PeerRequestOptions::no_options()).await?;
        progress.insert(handle.progress_token.clone(), command.id);
        drop(progress);

        let (peer, token) = (client.peer().clone(), handle.progress_token.clone());
        let notice = convert(json!({ "requestId": handle.id }))?;
        let response = or_on_drop(handle.await_response(), async move { peer.notify_cancelled(notice).await }).await;
        self.application.progress.lock().await.remove(&token);
        match response? {
            ServerResult::InputRequiredResult(_) => bail!(Unsupported("input rounds in a call with progress".into())),
            result => Ok(json!(result)),
        }
    }
}

/// For what the SDK does not cancel by itself: does the second if the first is dropped before it is done.
async fn or_on_drop<T>(work: impl Future<Output = T>, cancel: impl Future + 'static) -> T {
    let (done, waiting) = tokio::sync::oneshot::channel();
    tokio::task::spawn_local(async {
        if waiting.await.is_err() {
            cancel.await;
        }
    });
    let outcome = work.await;
    done.send(()).ok();
    outcome
}

/// The SDK has a call for each method of tasks, and its guide leaves the polling to the application.
async fn call_as_task(client: &Client, command: &Command) -> Result<Value> {
    let mut task = match client.call_tool_once(params(command)?).await? {
        CallToolResponse::Complete(result) => return Ok(json!(result)),
        CallToolResponse::Task(created) => created.task,
        _ => bail!(Unsupported("input rounds before a task".into())),
    };
    let (peer, task_id) = (client.peer().clone(), task.task_id.clone());
    let polling = async {
        for _ in 0..MOST_POLLS {
            if !task.status.is_terminal() {
                tokio::time::sleep(Duration::from_millis(task.poll_interval_ms.unwrap_or(1000))).await;
            }
            let polled = client.get_task(GetTaskParams::new(&task.task_id)).await?.task;
            say(json!({ "event": "task", "id": command.id, "task": polled }));
            task = polled.task;
            match polled.payload {
                TaskPayload::Completed { result } => return Ok(json!(convert::<CallToolResult>(result)?)),
                TaskPayload::Failed { error } => bail!(ServiceError::McpError(convert(error)?)),
                TaskPayload::Cancelled => bail!("the task was cancelled"),
                TaskPayload::Working => {}
                _ => break,
            }
        }
        bail!(Unsupported("a task that waits for input or never ends, which is left to the application".into()))
    };
    or_on_drop(polling, async move { peer.cancel_task(CancelTaskParams::new(task_id)).await }).await
}

async fn follow(mut subscription: Subscription, id: u64, cancelled: CancellationToken, application: Application) {
    while let Some(Ok(Some(notification))) = cancelled.run_until_cancelled(subscription.next()).await {
        let notification = json!(notification);
        application.report(
            "notification",
            notification["method"].as_str().unwrap_or_default(),
            &notification["params"],
        );
    }
    let how = match subscription.end() {
        Some(SubscriptionEnd::Graceful(_)) => "graceful",
        None if cancelled.is_cancelled() => "local",
        _ => "lost",
    };
    if how == "local" {
        // The connection may be gone already.
        let _ = subscription.cancel().await;
    }
    say(json!({ "event": "subscription-end", "id": id, "how": how }));
}

fn params<T: DeserializeOwned>(command: &Command) -> Result<T> {
    convert(&command.params)
        .map_err(|error| anyhow!(Unsupported(format!("parameters that its types cannot hold: {error}"))))
}

async fn request(client: &Client, command: &Command) -> Result<Value> {
    let is_modern = client.peer_info().is_some_and(|agreed| agreed.protocol_version == ProtocolVersion::V_2026_07_28);
    Ok(match command.method.as_str() {
        "server/discover" => json!(client.discover(RequestMetaObject::default()).await?),
        // The SDK has no call for a ping, only a way to send any request.
        "ping" if !is_modern => json!(client.send_request(PingRequest::default().into()).await?),
        "tools/list" => json!(client.list_tools(Some(params(command)?)).await?),
        "tools/call" if command.manual => {
            json!(ServerResult::from(client.call_tool_once(params(command)?).await?))
        }
        "tools/call" => json!(client.call_tool(params(command)?).await?),
        "prompts/list" => json!(client.list_prompts(Some(params(command)?)).await?),
        "prompts/get" if command.manual => json!(ServerResult::from(client.get_prompt_once(params(command)?).await?)),
        "prompts/get" => json!(client.get_prompt(params(command)?).await?),
        "resources/list" => json!(client.list_resources(Some(params(command)?)).await?),
        "resources/templates/list" => json!(client.list_resource_templates(Some(params(command)?)).await?),
        "resources/read" if command.manual => {
            json!(ServerResult::from(client.read_resource_once(params(command)?).await?))
        }
        "resources/read" => json!(client.read_resource(params(command)?).await?),
        "resources/subscribe" => json!(client.subscribe(params(command)?).await?),
        "resources/unsubscribe" => json!(client.unsubscribe(params(command)?).await?),
        "completion/complete" => json!(client.complete(params(command)?).await?),
        "logging/setLevel" => json!(client.set_level(params(command)?).await?),
        "tasks/get" => json!(client.get_task(params(command)?).await?),
        "tasks/update" => json!(client.update_task(params(command)?).await?),
        "tasks/cancel" => json!(client.cancel_task(params(command)?).await?),
        other => bail!(Unsupported(format!("the method {other}"))),
    })
}
