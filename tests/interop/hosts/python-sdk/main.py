"""An application on the Python SDK: it calls each tool, and accepts any form."""

import asyncio
import json
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters, stdio_client, types


async def accept(context, params):
    return types.ElicitResult(action="accept", content={"confirmed": True})


async def main(server):
    transport = server.get("url") or stdio_client(StdioServerParameters(command=server["command"]))
    async with Client(transport, elicitation_callback=accept) as client:
        for tool in (await client.list_tools()).tools:
            await client.call_tool(tool.name, {})


asyncio.run(main(json.loads(Path(sys.argv[1]).read_text())["mcpServers"]["mcpspar"]))
