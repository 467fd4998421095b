//! The fixtures that ask for input: with `input_required`, or in a legacy session with requests.

use std::{
    collections::{BTreeMap, HashSet},
    sync::{LazyLock, Mutex},
};

use mcpspar_rust::convert;
use rmcp::{
    handler::server::{
        tool::{self as parts, ToolRoute, ToolRouter},
        wrapper::Parameters,
    },
    model::*,
    schemars, tool, tool_router,
};
use serde::Deserialize;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::{
    data::{Context, FIXED, Outcome, each, from_user, internal, is_modern, saying, typed},
    handler::Fixtures,
    tools::without_arguments,
};

const MOST_TURNS: usize = 3;

static CODEC: LazyLock<RequestStateCodec> =
    LazyLock::new(|| RequestStateCodec::try_new(Uuid::new_v4().to_string()).expect("the key is long enough"));
static SPENT: LazyLock<Mutex<HashSet<String>>> = LazyLock::new(Mutex::default);

/// Requests as JSON, by their keys.
type Inputs = BTreeMap<String, Value>;

/// A tool's answer to one attempt.
pub enum Step {
    Ask(Inputs, Option<String>),
    Done(String),
}

/// Gives the capability that an input needs and that the client did not declare. The SDK leaves that to the tool.
fn lacks(context: &Context, input: &Value) -> Option<(String, Value)> {
    let kind = input["method"].as_str()?.split('/').next()?;
    let declared = &json!(context.client_capabilities())[kind];
    let part = match (&input["params"], declared.as_object()) {
        (params, _) if params["mode"] == "url" => "url",
        (params, _) if params["tools"].is_array() => "tools",
        (_, Some(modes)) if kind == "elicitation" && !modes.is_empty() => "form",
        _ => return declared.is_null().then(|| (kind.into(), json!({}))),
    };
    declared[part].is_null().then(|| (kind.into(), json!({ part: {} })))
}

pub fn require<'a>(context: &Context, inputs: impl IntoIterator<Item = &'a Value>) -> Outcome<()> {
    let missing: JsonObject = inputs.into_iter().filter_map(|input| lacks(context, input)).collect();
    match missing.is_empty() {
        true => Ok(()),
        false if is_modern(context) => Err(ErrorData::missing_required_client_capability(typed(missing))),
        false => Err(internal("The client lacks a capability")),
    }
}

/// The SDK hands on any JSON as an answer. This reads it as the SDK's type for that input.
fn is_answer(input: &Value, answer: Option<&Value>) -> Outcome<bool> {
    let Some(answer) = answer else { return Ok(false) };
    // Only the tool knows what an earlier round asked for.
    for (name, value) in answer["content"].as_object().into_iter().flatten() {
        let wanted = &input["params"]["requestedSchema"]["properties"][name]["type"];
        if wanted == "string" && !value.is_string() || wanted == "boolean" && !value.is_boolean() {
            return Err(ErrorData::invalid_params(format!("The field {name} has to be a {wanted}"), None));
        }
    }
    let read = match typed(input) {
        InputRequest::Elicitation(_) => convert::<ElicitResult>(answer).map(drop),
        InputRequest::CreateMessage(_) => convert::<CreateMessageResult>(answer).map(drop),
        _ => convert::<ListRootsResult>(answer).map(drop),
    };
    read.map(|()| true).map_err(|error| ErrorData::invalid_params(error.to_string(), None))
}

async fn request(context: &Context, input: Value) -> Outcome<Value> {
    let answer = match typed(input) {
        InputRequest::Elicitation(request) => context.peer.create_elicitation(request.params).await.map(|it| json!(it)),
        InputRequest::CreateMessage(request) => context.peer.create_message(request.params).await.map(|it| json!(it)),
        _ => context.peer.list_roots().await.map(|it| json!(it)),
    };
    answer.map_err(internal)
}

/// Gives the final text, or what a modern client has to answer first.
pub async fn converse(
    context: &Context,
    mut responses: Option<InputResponses>,
    mut state: Option<String>,
    step: impl Fn(&InputResponses, Option<&str>) -> Outcome<Step>,
) -> Outcome<Result<String, InputRequiredResult>> {
    loop {
        let inputs;
        (inputs, state) = match step(&responses.take().unwrap_or_default(), state.as_deref())? {
            Step::Done(words) => return Ok(Ok(words)),
            Step::Ask(inputs, state) => (inputs, state),
        };
        require(context, inputs.values())?;
        if is_modern(context) {
            return Ok(Err(InputRequiredResult::new(Some(typed(inputs)), state)));
        }
        for (key, input) in inputs {
            responses.get_or_insert_default().insert(key, request(context, input).await?);
        }
    }
}

async fn call(
    context: &Context,
    parts::InputResponses(responses): parts::InputResponses,
    state: Option<String>,
    step: impl Fn(&InputResponses, Option<&str>) -> Outcome<Step>,
) -> Outcome {
    Ok(converse(context, responses, state, step).await?.map_or_else(Into::into, |words| saying(words).into()))
}

/// Asks for one input, and repeats the answer.
pub fn once(key: &str, input: Value) -> impl Fn(&InputResponses, Option<&str>) -> Outcome<Step> {
    move |responses, _| {
        Ok(match is_answer(&input, responses.get(key))? {
            true => Step::Done(format!("Received {}", responses[key])),
            false => Step::Ask([(key.into(), input.clone())].into(), None),
        })
    }
}

pub fn greeting(responses: &InputResponses) -> String {
    let name = responses.get("user_name").and_then(|answer| answer["content"]["name"].as_str());
    format!("Hello, {}!", name.unwrap_or("stranger"))
}

fn eliciting(params: &Value) -> Value {
    json!({ "method": "elicitation/create", "params": params })
}

/// A tool that asks for the inputs of each round in turn.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Asking {
    rounds: Vec<Vec<String>>,
    has_state: bool,
    single_use: bool,
    only_declared: bool,
}

impl Asking {
    fn step(&self, name: &str, context: &Context, responses: &InputResponses, state: Option<&str>) -> Outcome<Step> {
        let inputs = |round: usize| -> Inputs {
            let all = self.rounds[round].iter().map(|key| (key.clone(), FIXED["inputs"][key].clone()));
            all.filter(|(_, input)| !self.only_declared || lacks(context, input).is_none()).collect()
        };
        let asked = match state {
            _ if !self.has_state => Some(0),
            Some(state) => Some(self.open(name, state)?),
            None => None,
        };
        let mut round = asked.unwrap_or(0);
        let mut is_answered = asked.is_some();
        for (key, input) in inputs(round) {
            is_answered &= is_answer(&input, responses.get(&key))?;
        }
        round += usize::from(is_answered);
        if round == self.rounds.len() {
            return Ok(Step::Done(format!("{} state-ok {}", greeting(responses), json!(responses))));
        }
        let options = SealOptions::new().associated_data(name.as_bytes());
        let state = CODEC.seal_json_with(&(round, Uuid::new_v4().to_string()), &options).map_err(internal)?;
        Ok(Step::Ask(inputs(round), self.has_state.then_some(state)))
    }

    fn open(&self, name: &str, state: &str) -> Outcome<usize> {
        let opened = CODEC.open_json_with(state, name.as_bytes());
        let (round, nonce) = opened.map_err(|error| ErrorData::invalid_params(error.to_string(), None))?;
        if self.single_use && !SPENT.lock().unwrap().insert(nonce) {
            return Err(ErrorData::invalid_params("The requestState has been used", None));
        }
        Ok(round)
    }
}

/// Keeps count of the turns in the key of its input.
fn use_tools(responses: &InputResponses, _: Option<&str>) -> Outcome<Step> {
    let (mut messages, mut turn) = (vec![from_user("What time is it?")], 0);
    if let Some((key, answer)) = responses.first_key_value() {
        turn = key.parse().unwrap_or(MOST_TURNS);
        let blocks = answer["content"].as_array().map_or(std::slice::from_ref(&answer["content"]), Vec::as_slice);
        let uses: Vec<_> = blocks.iter().filter(|block| block["type"] == "tool_use").collect();
        if uses.is_empty() || turn >= MOST_TURNS {
            return Ok(Step::Done(format!("The model said {answer}")));
        }
        let noon = json!([{ "type": "text", "text": "Noon." }]);
        let results =
            uses.iter().map(|used| json!({ "type": "tool_result", "toolUseId": used["id"], "content": noon }));
        messages.push(json!({ "role": "assistant", "content": uses }));
        messages.push(json!({ "role": "user", "content": results.collect::<Vec<_>>() }));
    }
    let params = json!({ "messages": messages, "tools": [FIXED["samplingTool"]], "maxTokens": 100 });
    let input = json!({ "method": "sampling/createMessage", "params": params });
    convert::<InputRequest>(&input).map_err(|error| ErrorData::invalid_params(error.to_string(), None))?;
    Ok(Step::Ask([((turn + 1).to_string(), input)].into(), None))
}

pub fn router() -> ToolRouter<Fixtures> {
    let mut router = Fixtures::asking_tools();
    for (name, asking) in each("asking") {
        let run = move |context: Context, responses, parts::RequestState(state)| async move {
            let asking: Asking = typed(asking);
            call(&context, responses, state, |responses, state| asking.step(name, &context, responses, state)).await
        };
        router.add_route(ToolRoute::new(without_arguments(name, "Asks for input"), run));
    }
    for (name, form) in each("forms") {
        let run = move |context: Context, responses| async move {
            call(&context, responses, None, once("form", eliciting(form))).await
        };
        router.add_route(ToolRoute::new(without_arguments(name, "Shows the user a form"), run));
    }
    router
}

#[derive(Deserialize, schemars::JsonSchema)]
struct Prompted {
    prompt: String,
}

#[derive(Deserialize, schemars::JsonSchema)]
struct Messaged {
    message: String,
}

/// Only a legacy session has an id for a visit.
fn visit(context: &Context) -> Value {
    let mut params = FIXED["visit"].clone();
    if !is_modern(context) {
        params["elicitationId"] = Uuid::new_v4().to_string().into();
    }
    eliciting(&params)
}

#[tool_router(router = asking_tools)]
impl Fixtures {
    /// Asks the client for a sample
    #[tool]
    async fn test_sampling(
        Parameters(given): Parameters<Prompted>,
        context: Context,
        responses: parts::InputResponses,
    ) -> Outcome {
        let mut input = FIXED["inputs"]["greeting"].clone();
        input["params"]["messages"][0] = from_user(&given.prompt);
        call(&context, responses, None, once("sample", input)).await
    }

    /// Samples with a tool on offer
    #[tool]
    async fn test_sampling_tools(context: Context, responses: parts::InputResponses) -> Outcome {
        call(&context, responses, None, use_tools).await
    }

    /// Asks the user a question
    #[tool]
    async fn test_elicitation(
        Parameters(given): Parameters<Messaged>,
        context: Context,
        responses: parts::InputResponses,
    ) -> Outcome {
        let mut input = FIXED["inputs"]["user_name"].clone();
        input["params"]["message"] = given.message.into();
        call(&context, responses, None, once("form", input)).await
    }

    /// Asks the user to visit a URL
    #[tool]
    async fn test_elicitation_url(context: Context, responses: parts::InputResponses) -> Outcome {
        let input = visit(&context);
        if is_modern(&context) {
            return call(&context, responses, None, once("visit", input)).await;
        }
        require(&context, [&input])?;
        let params = json!({ "elicitationId": input["params"]["elicitationId"] });
        let answer = request(&context, input).await?;
        if answer["action"] == "accept" {
            let completion = CustomNotification::new("notifications/elicitation/complete", Some(params));
            context.peer.send_notification(completion.into()).await.map_err(internal)?;
        }
        Ok(saying(format!("Received {answer}")).into())
    }

    /// Fails until the user has visited a URL
    #[tool]
    async fn test_elicitation_url_required(context: Context, responses: parts::InputResponses) -> Outcome {
        let input = visit(&context);
        if is_modern(&context) {
            return call(&context, responses, None, once("visit", input)).await;
        }
        require(&context, [&input])?;
        Err(ErrorData::new(ErrorCode(-32042), "A visit is needed", Some(json!({ "elicitations": [input["params"]] }))))
    }
}
