"""Whether a passage bears on a question.

The test is how much of a clause the passage has. Rarity plays no part: in one article, no word is rare.
"""

import re
from collections.abc import Set

from deskwren.memory.recall.subjects import is_question, subject_words
from deskwren.terms import Word, query_words

_CHARACTERS_READ = 2000
_CLAUSE = re.compile(r"(?<=[.!?,;])\s+|[。\n，；]|(?<=[？！])")


class Question:
    def __init__(self, text: str) -> None:
        text = text[:_CHARACTERS_READ]
        self.words = query_words(text, characters=True)
        self.clauses = [(part, words) for part in _CLAUSE.split(text) if (words := subject_words(part))]
        self._subjects = {word.text for _, words in self.clauses for word in words}

    def worth(self, word: Word) -> float:
        return 1 if word.text in self._subjects else 0.6

    def is_met_by(self, words: Set[str], titled: Set[str]) -> bool:
        for part, subjects in self.clauses:
            shared = {word.text for word in subjects} & words
            if len(shared) * 2 >= len(subjects) and (len(shared) > 1 or shared & titled or is_question(part)):
                return True
        return False
