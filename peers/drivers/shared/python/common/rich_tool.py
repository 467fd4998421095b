"""The fixture tool with a rich schema, for the official SDK, which derives a schema from a signature."""

import json
from typing import Any

import jsonschema
from mcp import types

from common.content import FIXED, text
from common.protocol import Json
from common.tools import giving
from sdk import Tool


class RichTool(Tool):
    async def run(self, arguments: Json, *context: Any, **options: Any) -> Any:
        jsonschema.validate(arguments, self.parameters)
        return types.CallToolResult.model_validate({"content": [text(json.dumps(arguments))]})


def rich_tool() -> Tool:
    description = "Has a schema with the keywords of 2020-12"
    tool = RichTool.from_function(giving(None), "json_schema_2020_12_tool", description=description)
    tool.parameters = FIXED["richSchema"]
    return tool
