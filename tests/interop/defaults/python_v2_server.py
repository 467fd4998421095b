import sys

import uvicorn
from mcp.server import MCPServer
from mcp.server.transport_security import TransportSecuritySettings

variant, *port = sys.argv[1:]
security = None
if variant == "mended":
    security = TransportSecuritySettings(allowed_hosts=["127.0.0.1:*"], allowed_origins=["http://127.0.0.1:*"])

server = MCPServer("least")


@server.tool()
def echo(text: str) -> str:
    return text


@server.resource("test://note")
def note() -> str:
    return "A note"


if port:
    # The host is what a container's server is given. It decides the default, and nothing listens there.
    app = server.streamable_http_app(host="0.0.0.0", transport_security=security)
    uvicorn.run(app, host="127.0.0.1", port=int(port[0]))
else:
    server.run()
