"""The embeddings endpoint of the model double."""

import base64
import re
import struct
import zlib
from dataclasses import dataclass

from .answers import Answer

EMBEDDING_MODEL = "embedding-model"
MOST_INPUTS = 2048


def hashed_words(text, synonyms=None, dimensions=256):
    """Texts are near if they share words. `synonyms` maps a word to the one that it means."""
    vector = [0.001] * dimensions
    for word in re.findall(r"\w+", text.lower()):
        vector[zlib.crc32((synonyms or {}).get(word, word).encode()) % dimensions] += 1
    return vector


@dataclass(frozen=True)
class Embedding:
    body: dict

    @property
    def model(self):
        return self.body["model"]

    @property
    def texts(self):
        given = self.body["input"]
        return [given] if isinstance(given, str) else given

    def refusal(self):
        if not (0 < len(self.texts) <= MOST_INPUTS and all(self.texts)):
            return Answer.error(400, "'$.input' is invalid.")
        return None

    def answer(self, vector_of):
        """The vectors are not of length 1, and come last first: only `index` gives their order."""
        data = [{"index": index, "embedding": vector_of(text)} for index, text in enumerate(self.texts)]
        if self.body.get("encoding_format") == "base64":
            for item in data:
                packed = struct.pack(f"<{len(item['embedding'])}f", *item["embedding"])
                item["embedding"] = base64.b64encode(packed).decode()
        return {"object": "list", "model": self.model, "data": data[::-1]}
