"""Words of a language belong in the locales.

A single English word cannot be told from a key or a column's name, so these tests look for what can be
recognised: words with letters beyond ASCII, and words of the locales among a regular expression's choices.
"""

import ast
import re
from pathlib import Path

import pytest

import deskwren
from deskwren.language.cues import HAN
from deskwren_prompts import LOCALES, locale

SOURCE = Path(deskwren.__file__).parent
# Elsewhere, patterns read file formats and servers' errors, whose words are no customer's.
READ_MESSAGES = ("language", "memory", "turn", "desk")
# Their choices only look like words of a message.
EXEMPT = {
    "memory/facts/rules/emails.py": "top-level domains",
    "turn/grounding/addresses.py": "top-level domains",
    "turn/grounding/normalized_text.py": "HTML tags",
    "memory/summary.py": "the label that a model copies from its English prompt",
}
RUSSIAN_DOMAIN = "рф"


def strings(source):
    """Every string but docstrings. An f-string's parts are joined."""
    tree = ast.parse(source)
    skipped = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr):
            skipped.update(node.values)
            yield "0".join(part.value for part in node.values if isinstance(part, ast.Constant))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in skipped:
            yield node.value


def entries(value):
    if isinstance(value, dict):
        return {entry for inner in value.values() for entry in entries(inner)}
    return {entry for entry in value if isinstance(entry, str)} if isinstance(value, list) else set()


LISTED = {entry for code in LOCALES for entry in entries(locale(code))}


def words_beyond_ascii(source):
    without_ranges = (re.sub(r"(?s)[^\0-\x7f]-.|.-[^\0-\x7f]", " ", text) for text in strings(source))
    found = (word for text in without_ranges for word in re.findall(rf"[^\W\d_]{{2,}}|[{HAN}]", text))
    return {word for word in found if not word.isascii()} - {RUSSIAN_DOMAIN}


def listed_choices(source):
    without_references = (re.sub(r"\w+\.[\w.]+|\\.", "0", text) for text in strings(source))
    choices = r"(?<=\|)[a-z' ]{3,}|[a-z' ]{3,}(?=\|)"
    found = {word.strip() for text in without_references for word in re.findall(choices, text)}
    return found & LISTED


def found_by(find, folders):
    files = [file for folder in folders for file in (SOURCE / folder).rglob("*.py")]
    assert files
    found = {str(file.relative_to(SOURCE)): find(file.read_text(encoding="utf-8")) for file in files}
    return {file: words for file, words in found.items() if words}


def test_no_string_holds_a_word_with_letters_beyond_ascii():
    assert found_by(words_beyond_ascii, ["."]) == {}


def test_no_pattern_for_messages_chooses_between_words_of_a_locale():
    assert found_by(listed_choices, READ_MESSAGES).keys() <= EXEMPT.keys()


@pytest.mark.parametrize(
    ("find", "source", "words"),
    [
        (words_beyond_ascii, 'x = f"{y} beträgt|заказ[年]"', {"beträgt", "заказ", "年"}),
        (words_beyond_ascii, '"""Reads "заказ"."""\nx = "[a-zß-öа-я一-鿿]"', set()),
        (listed_choices, r'x = r"\b(?:refund|pedido)\b"', {"refund", "pedido"}),
        (listed_choices, 'x = f"<order.cues|phone.{y}>"', set()),
    ],
)
def test_the_checks_find_words_and_pass_over_ranges_and_names_of_lists(find, source, words):
    assert find(source) == words
