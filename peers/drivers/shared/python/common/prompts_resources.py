"""The fixture prompts and resources."""

import json
from base64 import b64decode
from typing import Any

from mcp.types import Completion, PromptReference

from common.content import FIXED, embedded, from_user, text
from common.tools import giving
from sdk import Server, invalid_params, prompt_messages


async def test_prompt_with_arguments(arg1: str, arg2: str) -> Any:
    """Repeats its arguments"""
    return prompt_messages(from_user(text(f"arg1={arg1}, arg2={arg2}")))


async def test_prompt_with_embedded_resource(resourceUri: str) -> Any:
    """Embeds a resource"""
    return prompt_messages(from_user(embedded(resourceUri), text("Read the resource above.")))


async def template(id: str) -> str:
    """Repeats its id"""
    return json.dumps({"id": id}, separators=(",", ":"))


async def unreadable(id: str) -> str:
    """Always fails"""
    raise RuntimeError("These resources always fail")


async def test_unrenderable_prompt() -> str:
    """Always fails"""
    raise RuntimeError("This prompt always fails")


def add(server: Server) -> None:
    for name, prompt in FIXED["prompts"].items():
        server.prompt(name, description=prompt["description"])(giving(prompt_messages(prompt["messages"])))
    for function in (test_prompt_with_arguments, test_prompt_with_embedded_resource, test_unrenderable_prompt):
        server.prompt()(function)

    @server.completion()
    async def complete(ref: object, *others: object) -> Completion:
        """The SDK leaves it to this handler to know the prompts."""
        if isinstance(ref, PromptReference) and ref.name not in [each.name for each in await server.list_prompts()]:
            raise invalid_params(f"There is no prompt {ref.name}")
        return Completion(values=[])

    for name, resource in FIXED["resources"].items():
        content = resource["text"] if "text" in resource else b64decode(resource["blob"])
        details = {"name": name, "description": "A fixed resource", "mime_type": resource["mimeType"]}
        server.resource(f"test://{name}", **details)(giving(content))
    server.resource("test://template/{id}/data", mime_type="application/json")(template)
    server.resource("test://unreadable/{id}")(unreadable)
