"""A real embedding model behind `/v1/embeddings` on loopback, for `benchmarks.evidence`.

It needs torch and transformers, so run it in an environment of its own:

    python benchmarks/embedding_server.py PORT
"""

import base64
import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

import torch
from transformers import AutoModel, AutoTokenizer

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# The model's own setting. Longer texts are cut, as sentence-transformers cuts them.
MAX_TOKENS = 128

tokenizer, model = AutoTokenizer.from_pretrained(MODEL), AutoModel.from_pretrained(MODEL).eval()
vectors = {}


def embed(text):
    if text not in vectors:
        with torch.inference_mode():
            tokens = tokenizer(text, truncation=True, max_length=MAX_TOKENS, return_tensors="pt")
            vectors[text] = model(**tokens).last_hidden_state[0].mean(0).numpy()
    return vectors[text]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        packed = asked.get("encoding_format") == "base64"
        data = [
            {"index": index, "embedding": base64.b64encode(one).decode() if packed else one.tolist()}
            for index, one in enumerate(map(embed, asked["input"]))
        ]
        body = json.dumps({"object": "list", "model": MODEL, "data": data}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    torch.set_num_threads(1)
    HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
