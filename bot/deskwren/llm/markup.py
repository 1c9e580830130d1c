"""Removing the reasoning, tool calls and control tokens that a server left in a model's answer."""

import re

from deskwren.text.sanitize import storable

# Markup in code, or used as a word in a sentence, belongs to the answer. `<s>` is also HTML.
_QUOTED = re.compile(
    r"^```[^`\n]*\n[^`]*\n```|(?<!`)`[^`\n]+`(?!`)|(?<=\w )<(?!/)[^<>\s]+>(?= [a-z])|<s>[^<]*</s>",
    re.MULTILINE,
)

# Harmony, the format of gpt-oss. A server that drops special tokens leaves the channels' names run together.
_FINAL_CHANNEL = re.compile(
    r"(?:<\|channel\|>\s*|\A)final\b[^\n]{0,40}?<\|message\|>|<\|channel\|>\s*final"
    r"|\A(?:analysis|commentary|assistant(?:analysis|commentary)).*?assistant(?:final|\sfinal(?=[A-Z{]))"
    r"|\Aassistantfinal|assistantfinal(?=[^\sa-z.,;:'\")])|\Afinal(?=[A-Z{])",
    re.DOTALL,
)
_OTHER_CHANNEL = re.compile(
    r"<\|channel\|>|\A(?:analysis|commentary)(?=[A-Z]|<\||\s?to=)|assistant(?:analysis|commentary)"
)

_THOUGHT = r"(?:\w+:)?(?:think|thinking|thought|reasoning)"
_TOOL = r"(?:\w+:)?(?:tool|function)_(?:calls?|use|code|response)"
_ROLE_HEADER = re.compile(
    r"\A(?:\s|<s>(?![^<]*</s>\s*\S)|<bos>|<\|begin_of_text\|>|<\|assistant\|>"
    r"|<\|start_header_id\|>assistant<\|end_header_id\|>"
    r"|(?:<\|im_start\|>|<\|start\|>|<start_of_turn>|<\|turn>)(?:assistant|model)(?:<\|(?:im_sep|message)\|>)?)+"
)
_TOKEN = re.compile(
    rf"""
      (?P<open_thought> <{_THOUGHT}> | \[think\] | ◁think▷ | <\|channel>
        | <\|(?:start_thinking|begin_of_thought)\|> )
    | (?P<close_thought> </{_THOUGHT}> | \[/think\] | ◁/think▷ | <channel\|>
        | <\|(?:end_thinking|end_of_thought)\|> )
    | (?P<open_tool> <\|?{_TOOL}> | <function=[\w.-]+> | \[tool_calls\] | <\|python_tag\|>
        | <[|｜]tool.calls?.(?:section.)?(?:begin|start)[|｜]> )
    | (?P<close_tool> </{_TOOL}> | <{_TOOL}\|> | </function> | <[|｜]tool.calls?.(?:section.)?end[|｜]> )
    | (?P<wrapper> <\|(?:(?:start|end)_response|(?:begin|end)_of_(?:box|solution))\|> | </?answer> )
    | (?P<end_of_turn> <[|｜][\w▁]+[|｜]> | <(?:start|end)_of_turn> | <turn\|> | <\|turn> | <eos> | </s>
        | <end_of_utterance> | \[inst\] )
    """,
    re.IGNORECASE | re.VERBOSE,
)


def answer_in(content: object) -> str:
    """The words meant for the reader, in a message's content: a string, a list of blocks, or nothing."""
    blocks = content if isinstance(content, list) else [content]
    text = storable("".join(map(_text_of, blocks)))
    return _outside_tokens(_final_channel(_ROLE_HEADER.sub("", text))).strip()


def _text_of(block: object) -> str:
    match block:
        case str(text) | {"type": "text" | "output_text", "text": str(text)}:
            return text
    return ""


def _unquoted(text: str) -> str:
    """The text with quoted markup blanked, so that positions stay the same."""
    return _QUOTED.sub(lambda quoted: " " * len(quoted[0]), text)


def _final_channel(text: str) -> str:
    searched = _unquoted(text)
    if final := _FINAL_CHANNEL.search(searched):
        return text[final.end() :]
    other = _OTHER_CHANNEL.search(searched)
    return text[: other.start()] if other else text


def _outside_tokens(text: str) -> str:
    kept: list[str] = []
    start, inside = 0, ""
    for token in _TOKEN.finditer(_unquoted(text)):
        action, _, kind = str(token.lastgroup).partition("_")
        if inside:
            if (action, kind) == ("close", inside):
                inside = ""
        elif action == "close":
            # Some chat templates open the tag in the prompt, so all before a lone closing one is reasoning.
            if kind == "thought":
                kept.clear()
        else:
            kept.append(text[start : token.start()])
            if action == "end":
                # What follows is the model writing the next turn itself.
                return "".join(kept)
            inside = kind if action == "open" else ""
        start = token.end()
    return "".join(kept) + ("" if inside else text[start:])
