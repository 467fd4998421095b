import sys

from fastmcp import FastMCP
from fastmcp.tools import Tool

from common.content import FIXED

variant, *port = sys.argv[1:]
is_mended = variant == "mended"
server = FastMCP("least", **({"list_page_size": 1000, "dereference_schemas": False} if is_mended else {}))
server.add_tool(Tool(name="json_schema_2020_12_tool", parameters=FIXED["richSchema"]))


@server.tool
def echo(text: str) -> str:
    return text


@server.resource("test://note")
def note() -> str:
    return "A note"


if port:
    protection = {"host_origin_protection": True} if is_mended else {}
    server.run("http", host="127.0.0.1", port=int(port[0]), show_banner=False, **protection)
else:
    server.run(show_banner=False)
