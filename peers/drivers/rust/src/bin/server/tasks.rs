//! The fixture tools of the tasks extension.

use std::{sync::LazyLock, time::Duration};

use rmcp::{
    handler::server::{tool::InputResponses, wrapper::Parameters},
    model::*,
    schemars,
    task_manager::{TaskContext, TaskExit, TaskManager, TaskOptions},
    tool, tool_router,
};
use serde::Deserialize;
use serde_json::Value;

use crate::{
    asking::{converse, greeting, once, require},
    data::{Context, FIXED, Outcome, internal, is_modern, saying, typed},
    handler::Fixtures,
};

pub static TASKS: LazyLock<TaskManager> = LazyLock::new(TaskManager::new);

/// The SDK refuses to give a task to a client that did not declare the extension.
fn as_task<Work>(work: impl FnOnce(TaskContext) -> Work) -> CallToolResponse
where
    Work: Future<Output = Result<CallToolResult, TaskExit>> + Send + 'static,
{
    let task = TASKS.spawn(TaskOptions::new().with_poll_interval_ms(100), |task| Box::pin(work(task)));
    CallToolResponse::Task(CreateTaskResult::new(task))
}

async fn ask(task: &TaskContext, key: &str) -> Result<Value, TaskExit> {
    task.request_input(key, typed(&FIXED["inputs"][key])).await
}

#[derive(Deserialize, schemars::JsonSchema)]
struct Named {
    name: String,
}

#[derive(Deserialize, schemars::JsonSchema)]
struct File {
    filename: String,
}

#[derive(Default, Deserialize, schemars::JsonSchema)]
#[serde(default)]
struct Work {
    seconds: f64,
    label: String,
}

#[tool_router(router = task_tools, vis = "pub")]
impl Fixtures {
    /// Greets at once
    #[tool]
    fn greet(Parameters(Named { name }): Parameters<Named>) -> String {
        format!("Hello, {name}!")
    }

    /// Takes its time, as a task if it may
    #[tool]
    async fn slow_compute(Parameters(Work { seconds, label }): Parameters<Work>, context: Context) -> Outcome {
        let sleep = tokio::time::sleep(Duration::try_from_secs_f64(seconds).unwrap_or_default());
        let result = saying(format!("Finished {label}"));
        if !is_modern(&context) || !context.client_capabilities().is_some_and(|declared| declared.supports_tasks()) {
            context.ct.run_until_cancelled(sleep).await;
            return Ok(result.into());
        }
        Ok(as_task(async move |task| {
            tokio::select! {
                () = sleep => Ok(result),
                () = task.cancelled() => Err(TaskExit::Cancelled),
            }
        }))
    }

    /// A task that ends in a tool error
    #[tool]
    fn failing_job() -> CallToolResponse {
        as_task(async |_| Ok(CallToolResult::error(vec![ContentBlock::text("The job went wrong.")])))
    }

    /// A task that ends in a protocol error
    #[tool]
    fn protocol_error_job() -> CallToolResponse {
        as_task(async |_| Err(internal("The job broke down.").into()))
    }

    /// A task that waits for one answer, and deletes nothing
    #[tool]
    fn confirm_delete(Parameters(File { filename }): Parameters<File>, context: Context) -> Outcome {
        require(&context, [&FIXED["inputs"]["confirm"]])?;
        Ok(as_task(async move |task| {
            let is_confirmed = ask(&task, "confirm").await?["content"]["ok"] == true;
            Ok(saying(format!("{} {filename}", if is_confirmed { "Deleted" } else { "Kept" })))
        }))
    }

    /// A task that waits for two answers
    #[tool]
    fn multi_input() -> CallToolResponse {
        as_task(async |task| {
            let (name, confirmation) = tokio::try_join!(ask(&task, "user_name"), ask(&task, "confirm"))?;
            Ok(saying(format!("Received {name} and {confirmation}")))
        })
    }

    /// Asks for a name, then runs as a task
    #[tool]
    async fn test_tool_with_task(context: Context, InputResponses(responses): InputResponses) -> Outcome {
        let words = greeting(&responses.clone().unwrap_or_default());
        let asked =
            converse(&context, responses, None, once("user_name", FIXED["inputs"]["user_name"].clone())).await?;
        Ok(asked.map_or_else(Into::into, |_| as_task(async |_| Ok(saying(words)))))
    }
}
