"""The application's callbacks for what a server asks of its client."""

from collections.abc import Callable
from typing import Any

import anyio
from mcp import types
from pydantic import BaseModel, TypeAdapter

from common.protocol import Json, plain

# By capability: the method, the SDK's name for its callback, and the type of an answer.
KINDS: dict[str, tuple[str, str, Any]] = {
    "elicitation": ("elicitation/create", "elicitation_callback", types.ElicitResult),
    "roots": ("roots/list", "list_roots_callback", types.ListRootsResult),
    "sampling": (
        "sampling/createMessage",
        "sampling_callback",
        types.CreateMessageResult | types.CreateMessageResultWithTools,
    ),
}


class Answers:
    def __init__(self, settings: Json, report: Callable[[str, Json], None]) -> None:
        self.capabilities: Json = settings.get("capabilities", {})
        self.canned: Json = dict(settings.get("answers", {}))
        self.holds: bool = settings.get("hold_answers", False)
        self.report = report

    def callbacks(self) -> Json:
        """The client's options. The SDKs declare a capability, in a form of their own, for each callback."""
        options: Json = {
            name: self.callback(method, result)
            for capability, (method, name, result) in KINDS.items()
            if capability in self.capabilities
        }
        if "sampling" in self.capabilities:
            options["sampling_capabilities"] = types.SamplingCapability.model_validate(self.capabilities["sampling"])
        return options

    def callback(self, method: str, result: Any) -> Callable[..., Any]:
        async def answer(context: object, params: BaseModel | None = None) -> Any:
            self.report("input", {"method": method, "params": plain(params)})
            if self.holds:
                try:
                    await anyio.sleep_forever()
                finally:
                    self.report("answer-cancelled", {"params": plain(params)})
            if method not in self.canned:
                return types.ErrorData(code=types.INTERNAL_ERROR, message=f"There is no answer to {method}")
            return TypeAdapter(result).validate_python(self.canned[method])

        return answer
