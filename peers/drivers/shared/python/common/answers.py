"""The application's callbacks for what a server asks of its client."""

from collections.abc import Callable
from typing import Any, TypeVar

import anyio
from mcp import types
from pydantic import BaseModel, TypeAdapter

from common.protocol import Json, plain

Model = TypeVar("Model", bound=BaseModel)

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

FEATURES = ["elicitation", "elicitation-url", "sampling", "sampling-tools", "roots", "roots-change", "input-events"]


class Answers:
    def __init__(self, settings: Json, report: Callable[[str, Json], None]) -> None:
        self.capabilities: Json = settings.get("capabilities", {})
        self.canned: Json = dict(settings.get("answers", {}))
        self.holds: bool = settings.get("hold_answers", False)
        self.report = report

    async def give(self, capability: str, params: BaseModel | None = None) -> Any:
        method, _, result = KINDS[capability]
        self.report("input", {"method": method, "params": plain(params)})
        if self.holds:
            try:
                await anyio.sleep_forever()
            finally:
                self.report("answer-cancelled", {"params": plain(params)})
        if method not in self.canned:
            raise LookupError(f"There is no answer to {method}")
        return TypeAdapter(result).validate_python(self.canned[method])

    def callbacks(self) -> Json:
        """The options of the official SDK's clients, which declare a capability for each callback."""
        options: Json = {KINDS[kind][1]: self.callback(kind) for kind in KINDS.keys() & self.capabilities.keys()}
        return {**options, "sampling_capabilities": self.declared("sampling", types.SamplingCapability)}

    def declared(self, capability: str, model: type[Model]) -> Model | None:
        return model.model_validate(self.capabilities[capability]) if capability in self.capabilities else None

    def callback(self, capability: str) -> Callable[..., Any]:
        async def answer(context: object, params: BaseModel | None = None) -> Any:
            try:
                return await self.give(capability, params)
            except LookupError as missing:
                return types.ErrorData(code=types.INTERNAL_ERROR, message=str(missing))

        return answer
