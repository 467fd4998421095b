"""has_sdk.py MAJOR: exits with 0 if this interpreter has that MCP SDK. Importing it would take a second."""

import sys
from importlib.util import find_spec
from pathlib import Path

MARKS = {"1": "server/fastmcp", "2": "server/mcpserver"}

spec = find_spec("mcp")
if not (spec and spec.origin):
    sys.exit(1)
sys.exit(not (Path(spec.origin).parent / MARKS[sys.argv[1]]).is_dir())
