"""The pieces that fixture results are made of."""

import json
from pathlib import Path

from common.protocol import Json

# The fixtures that are only data, by name.
FIXED: Json = json.loads((Path(__file__).parents[2] / "fixtures.json").read_text())


def text(words: str) -> Json:
    return {"type": "text", "text": words}


def embedded(uri: str) -> Json:
    return {"type": "resource", "resource": {"uri": uri, "mimeType": "text/plain", "text": "An embedded note."}}


def from_user(*blocks: Json) -> list[Json]:
    return [{"role": "user", "content": block} for block in blocks]


def form(field: str, kind: str = "string") -> Json:
    """A form with that one field."""
    schema = {"type": "object", "properties": {field: {"type": kind}}, "required": [field]}
    return {"message": f"Please fill in: {field}", "requestedSchema": schema}
