"""The peer: a bot on LangChain's summary-buffer memory and entity memory, with their own prompts."""

import warnings
from collections.abc import Sequence

from langchain_classic.memory import (
    CombinedMemory,
    ConversationEntityMemory,
    ConversationSummaryBufferMemory,
)
from langchain_core._api import LangChainDeprecationWarning
from langchain_core.messages import BaseMessage
from langchain_core.prompts import ChatPromptTemplate, MessagesPlaceholder
from langchain_openai import ChatOpenAI

from deskwren.config.prompt_files import persona
from deskwren.config.settings import Settings
from deskwren.llm.tokens import TokenCounter

warnings.filterwarnings("ignore", category=LangChainDeprecationWarning)

# LangChain's own reply template for entity memory would add over a thousand characters to each turn.
_REPLY_PROMPT = ChatPromptTemplate(
    [("system", "{persona}\n\nContext:\n{entities}"), MessagesPlaceholder("history"), ("human", "{input}")]
)


class _Model(ChatOpenAI):
    def get_num_tokens_from_messages(self, messages: Sequence[BaseMessage], tools: object = None) -> int:
        """Count by deskwren's estimate, so that both buffers hold the same text and nothing is downloaded."""
        return sum(TokenCounter().count_message(message.text) for message in messages)


class Peer:
    """Takes its server, models, persona and buffer size from deskwren's settings. Chats live in memory.

    LangChain shows the model only the entities that the newest message names. With `whole_store`,
    the bot goes round it and shows every entity that it has stored.
    """

    def __init__(self, settings: Settings, *, whole_store: bool = False) -> None:
        self._replying = _REPLY_PROMPT.partial(persona=persona(settings)) | _model(settings, settings.model)
        self._memory_model = _model(settings, settings.memory_model or settings.model)
        self._buffer_tokens = settings.buffer_tokens
        self._whole_store = whole_store
        self._memories: dict[str, CombinedMemory] = {}

    def answer(self, chat: str, text: str) -> str:
        """A turn in the order that LangChain's chains take: the reply is returned once memory is saved."""
        reply = self.draft(chat, text)
        self.remember(chat, text, reply)
        return reply

    def draft(self, chat: str, text: str) -> str:
        memory = self.memory(chat)
        variables = memory.load_memory_variables({"input": text})
        if self._whole_store:
            variables["entities"] |= memory.memories[1].entity_store.store
        return self._replying.invoke({"input": text, **variables}).text

    def remember(self, chat: str, text: str, reply: str) -> None:
        self.memory(chat).save_context({"input": text}, {"output": reply})

    def memory(self, chat: str) -> CombinedMemory:
        if chat not in self._memories:
            shared = {"llm": self._memory_model, "input_key": "input"}
            dialogue = ConversationSummaryBufferMemory(
                max_token_limit=self._buffer_tokens, return_messages=True, **shared
            )
            # Entity memory has a copy of the last turns, which the reply prompt does not repeat.
            entities = ConversationEntityMemory(chat_history_key="last_turns", **shared)
            self._memories[chat] = CombinedMemory(memories=[dialogue, entities])
        return self._memories[chat]


def _model(settings: Settings, name: str) -> _Model:
    return _Model(
        model=name,
        base_url=settings.openai_base_url,
        api_key=settings.openai_api_key,
        use_responses_api=False,
    )
