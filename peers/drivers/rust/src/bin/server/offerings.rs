//! The fixture prompts and resources.

use percent_encoding::percent_decode_str;
use rmcp::model::*;
use serde_json::{Value, json};

use crate::{
    asking::{converse, once},
    data::{Context, FIXED, Outcome, each, from_user, internal, typed},
};

/// Everything is on the first page.
pub fn first(page: Option<PaginatedRequestParams>) -> Outcome<()> {
    page.and_then(|page| page.cursor).map_or(Ok(()), |_| Err(ErrorData::invalid_params("No such cursor", None)))
}

pub fn prompts() -> Vec<Prompt> {
    let made: [(&str, &str, &[&str]); 4] = [
        ("test_prompt_with_arguments", "Repeats its arguments", &["arg1", "arg2"]),
        ("test_prompt_with_embedded_resource", "Embeds a resource", &["resourceUri"]),
        ("test_input_required_result_prompt", "Asks for input", &[]),
        ("test_unrenderable_prompt", "Always fails", &[]),
    ];
    let fixed =
        each("prompts").map(|(name, prompt)| (name, prompt["description"].as_str().unwrap_or_default(), &[][..]));
    let listed = fixed.chain(made).map(|(name, description, arguments)| {
        let arguments = arguments.iter().map(|name| PromptArgument::new(*name).with_required(true));
        Prompt::new(name, Some(description), Some(arguments.collect()))
    });
    listed.collect()
}

pub async fn render(request: GetPromptRequestParams, context: &Context) -> Outcome<GetPromptResponse> {
    let arguments = request.arguments.unwrap_or_default();
    let argument = |name: &str| {
        let missing = || ErrorData::invalid_params(format!("The argument {name} has to be a string"), None);
        arguments.get(name).and_then(Value::as_str).ok_or_else(missing)
    };
    let messages = match request.name.as_str() {
        "test_prompt_with_arguments" => {
            json!([from_user(&format!("arg1={}, arg2={}", argument("arg1")?, argument("arg2")?))])
        }
        "test_prompt_with_embedded_resource" => {
            let resource =
                json!({ "uri": argument("resourceUri")?, "mimeType": "text/plain", "text": "An embedded note." });
            json!([{ "role": "user", "content": { "type": "resource", "resource": resource } }, from_user("Read the resource above.")])
        }
        "test_input_required_result_prompt" => {
            let step = once("user_context", FIXED["inputs"]["user_context"].clone());
            match converse(context, request.input_responses, None, step).await? {
                Ok(words) => json!([from_user(&words)]),
                Err(asked) => return Ok(asked.into()),
            }
        }
        "test_unrenderable_prompt" => return Err(internal("This fixture always fails")),
        name if FIXED["prompts"][name].is_null() => return Err(ErrorData::invalid_params("No such prompt", None)),
        name => FIXED["prompts"][name]["messages"].clone(),
    };
    Ok(GetPromptResult::new(typed(messages)).into())
}

pub fn complete(reference: &Reference) -> Outcome<CompleteResult> {
    match reference.as_prompt_name() {
        Some(name) if prompts().iter().all(|prompt| prompt.name != name) => {
            Err(ErrorData::invalid_params("No such prompt", None))
        }
        _ => Ok(CompleteResult::new(typed(json!({ "values": ["anything"] })))),
    }
}

pub fn resources() -> Vec<Resource> {
    let listed = each("resources").map(|(name, fixed)| {
        json!({ "uri": format!("test://{name}"), "name": name, "description": "A fixed resource", "mimeType": fixed["mimeType"] })
    });
    listed.map(typed).collect()
}

pub fn templates() -> Vec<ResourceTemplate> {
    typed(json!([
        { "uriTemplate": "test://template/{id}/data", "name": "template", "description": "Repeats its id" },
        { "uriTemplate": "test://unreadable/{id}", "name": "unreadable", "description": "Always fails" },
    ]))
}

/// The SDK leaves it to the application to match a URI with its templates.
pub fn read(uri: &str) -> Outcome<ResourceContents> {
    let path = uri.strip_prefix("test://").unwrap_or_default();
    let mut contents = match path.split('/').collect::<Vec<_>>()[..] {
        ["template", id, "data"] => {
            let data = json!({ "id": percent_decode_str(id).decode_utf8_lossy() });
            json!({ "mimeType": "application/json", "text": data.to_string() })
        }
        ["unreadable", _] => return Err(internal("This fixture always fails")),
        [name] if FIXED["resources"][name].is_object() => FIXED["resources"][name].clone(),
        _ => return Err(ErrorData::resource_not_found("No such resource", Some(json!({ "uri": uri })))),
    };
    contents["uri"] = uri.into();
    Ok(typed(contents))
}
