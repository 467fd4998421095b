import sys

import uvicorn
from mcp.server.fastmcp import FastMCP
from mcp.server.transport_security import TransportSecuritySettings
from mcp.shared.version import SUPPORTED_PROTOCOL_VERSIONS

variant, *port = sys.argv[1:]
security = None
if variant == "mended":
    # On stdio the revision stays, since it takes a batch to draw the log message.
    if port:
        SUPPORTED_PROTOCOL_VERSIONS.remove("2025-03-26")
    security = TransportSecuritySettings(allowed_hosts=["127.0.0.1:*"], allowed_origins=["http://127.0.0.1:*"])

# The host is what a container's server is given. It decides the default, and nothing listens there.
server = FastMCP("least", host="0.0.0.0", transport_security=security)

if variant == "mended":

    @server._mcp_server.set_logging_level()
    async def set_level(level):
        pass


# FastMCP 2 is built on this SDK, tags its tools so, and has other settings.
@server.tool(meta={"_fastmcp": {"tags": []}} if variant == "tagged" else None)
def echo(text: str) -> str:
    return text


@server.resource("test://note")
def note() -> str:
    return "A note"


@server.prompt()
def greeting(name: str) -> str:
    return f"Greet {name}"


if port:
    uvicorn.run(server.streamable_http_app(), host="127.0.0.1", port=int(port[0]))
else:
    server.run()
