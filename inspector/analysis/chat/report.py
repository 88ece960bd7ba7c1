"""All the answers for one conversation and one tokenizer."""

from dataclasses import dataclass

from inspector.analysis.chat.checks import Finding, check, check_messages
from inspector.analysis.chat.conversations import Conversation
from inspector.analysis.chat.formats import format_of
from inspector.analysis.chat.markers import MarkerLookup, look_up
from inspector.analysis.chat.prompt import Prompt, build_prompt
from inspector.core.errors import InspectorError
from inspector.core.tokenizer import Tokenizer


@dataclass(frozen=True)
class ChatReport:
    template: str | None  # None for a tokenizer without a chat format
    prompt: Prompt | None = None
    findings: tuple[Finding, ...] = ()
    error: InspectorError | None = None  # why there is no prompt
    marker: MarkerLookup | None = None


def inspect_chat(
    tokenizer: Tokenizer,
    conversation: Conversation,
    generation_prompt: bool = False,
    template: str | None = None,
    marker: str = "",
) -> ChatReport:
    source, prompt, findings, error = None, None, tuple[Finding, ...](), None
    try:
        chat_format = format_of(tokenizer, conversation.tools is not None, template)
        source = chat_format.template
        findings = check_messages(tokenizer, chat_format, conversation)
        prompt = build_prompt(tokenizer, chat_format, conversation, generation_prompt)
        findings += check(tokenizer, prompt)
    except InspectorError as failure:
        error = failure
    lookup = look_up(tokenizer, marker, prompt) if marker else None
    return ChatReport(source, prompt, findings, error, lookup)
