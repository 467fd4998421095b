"""A chat client that needs no model."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from typing import Any

from agent_framework import BaseChatClient, ChatResponse, ChatResponseUpdate, Message, ResponseStream

Reply = Callable[[Sequence[Message]], Awaitable[ChatResponseUpdate]]


class StubChatClient(BaseChatClient):
    def __init__(self, reply: Reply) -> None:
        super().__init__()
        self.reply = reply

    def _inner_get_response(
        self, *, messages: Sequence[Message], stream: bool, options: Mapping[str, Any], **others: Any
    ) -> Awaitable[ChatResponse] | ResponseStream[ChatResponseUpdate, ChatResponse]:
        """The method that the framework has every chat client implement."""

        async def updates() -> AsyncIterator[ChatResponseUpdate]:
            yield await self.reply(messages)

        response: ResponseStream[ChatResponseUpdate, ChatResponse]
        response = ResponseStream(updates(), finalizer=ChatResponse.from_updates)
        return response if stream else response.get_final_response()
