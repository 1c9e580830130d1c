"""A real small model behind `/v1/chat/completions` on loopback, with greedy decoding.

It needs torch and transformers, so run it in an environment of its own:

    python benchmarks/chat_server.py PORT
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import takewhile

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache

MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
MAX_TOKENS = 110

tokenizer = AutoTokenizer.from_pretrained(MODEL)
# The weights are published in bfloat16, which is slow on a processor that lacks instructions for it.
DTYPE = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=DTYPE).eval()
cache, cached = DynamicCache(), []


def complete(messages, most):
    """The start that this prompt shares with the last one is not computed again."""
    for message in messages:
        if isinstance(message["content"], list):
            message["content"] = "".join(part.get("text", "") for part in message["content"])
    prompt = tokenizer.encode(
        tokenizer.apply_chat_template(messages, add_generation_prompt=True, tokenize=False)
    )
    pairs = zip(cached, prompt[:-1], strict=False)
    del cached[sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs)) :]
    cache.crop(len(cached) - cache.get_seq_length() or len(cached))
    new, written = prompt[len(cached) :], []
    while len(written) < most:
        with torch.inference_mode():
            logits = model(torch.tensor([new]), past_key_values=cache, logits_to_keep=1).logits
        cached.extend(new)
        new = [int(logits[0, -1].argmax())]
        if new == [tokenizer.eos_token_id]:
            break
        written += new
    return {
        "choices": [
            {
                "message": {"role": "assistant", "content": tokenizer.decode(written)},
                "finish_reason": "length" if len(written) == most else "stop",
            }
        ],
        "usage": {"prompt_tokens": len(prompt), "completion_tokens": len(written)},
    }


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        body = json.dumps(complete(asked["messages"], asked.get("max_tokens", MAX_TOKENS))).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
