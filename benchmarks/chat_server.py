"""A real small model behind `/v1/chat/completions` on loopback, with greedy decoding.

It needs torch and transformers, so run it in an environment of its own:

    python benchmarks/chat_server.py PORT

On a CPU a token costs little more for a dozen requests than for one, so requests are decoded together.
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import accumulate, takewhile
from queue import Queue
from threading import Event, Thread

import torch
from transformers import AttentionInterface, AutoModelForCausalLM, AutoTokenizer

MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
MAX_TOKENS = 110
# The weights are published in bfloat16, which is slow on a processor that lacks instructions for it.
DTYPE = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


class Request:
    def __init__(self, prompt, most):
        self.tokens, self.prompt_length, self.limit = prompt, len(prompt), len(prompt) + most
        self.cached = 0
        """How many of the tokens have their keys and values in `cache`."""
        self.done = Event()

    def start(self, earlier):
        """The start that this prompt shares with an earlier one is not computed again."""
        config = model.config
        shape = (config.num_hidden_layers, 2, config.num_key_value_heads, self.limit, config.head_dim)
        self.cache = torch.empty(shape)
        if closest := max(earlier, key=self._shared_with, default=None):
            self.cached = self._shared_with(closest)
            self.cache[..., : self.cached, :] = closest.cache[..., : self.cached, :]

    def _shared_with(self, other):
        pairs = zip(other.tokens[: other.cached], self.tokens[:-1], strict=False)
        return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def attend(module, query, key, value, attention_mask, *, batch, **_):
    """The new tokens of all requests stand in one row, and each attends to its own request alone."""
    lengths = [len(request.tokens) - request.cached for request in batch]
    parts = (tensor[0].split(lengths, dim=1) for tensor in (query, key, value))
    results = []
    for request, queries, new_keys, new_values in zip(batch, *parts, strict=True):
        keys, values = request.cache[module.layer_idx, :, :, : len(request.tokens)]
        keys[:, request.cached :], values[:, request.cached :] = new_keys, new_values
        earlier = torch.ones(queries.shape[1], keys.shape[1], dtype=torch.bool).tril(request.cached)
        inputs = queries[None].float(), keys[None], values[None]
        results.append(torch.nn.functional.scaled_dot_product_attention(*inputs, attn_mask=earlier))
    return torch.cat(results, dim=2).transpose(1, 2).to(DTYPE), None


AttentionInterface.register("by_request", attend)
tokenizer = AutoTokenizer.from_pretrained(MODEL)
model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=DTYPE, attn_implementation="by_request").eval()
waiting = Queue()


def step(batch):
    """Add one token to each request."""
    new = [range(request.cached, len(request.tokens)) for request in batch]
    logits = model(
        torch.tensor([[token for request in batch for token in request.tokens[request.cached :]]]),
        position_ids=torch.tensor([[position for positions in new for position in positions]]),
        logits_to_keep=torch.tensor(list(accumulate(map(len, new)))) - 1,
        use_cache=False,
        batch=batch,
    ).logits
    for request, token in zip(batch, logits[0].argmax(-1).tolist(), strict=True):
        request.cached = len(request.tokens)
        request.tokens.append(token)
        if token == tokenizer.eos_token_id or len(request.tokens) == request.limit:
            request.done.set()


@torch.inference_mode()
def decode_forever():
    batch = []
    while True:
        earlier, batch = batch, [request for request in batch if not request.done.is_set()]
        if not batch or not waiting.empty():
            batch.append(waiting.get())
            batch[-1].start(earlier)
        step(batch)


def complete(messages, most):
    for message in messages:
        if isinstance(message["content"], list):
            message["content"] = "".join(part.get("text", "") for part in message["content"])
    text = tokenizer.apply_chat_template(messages, add_generation_prompt=True, tokenize=False)
    waiting.put(request := Request(tokenizer.encode(text), most))
    request.done.wait()
    written = request.tokens[request.prompt_length :]
    message = {"role": "assistant", "content": tokenizer.decode(written, skip_special_tokens=True)}
    reason = "stop" if written[-1] == tokenizer.eos_token_id else "length"
    return {
        "choices": [{"message": message, "finish_reason": reason}],
        "usage": {"prompt_tokens": request.prompt_length, "completion_tokens": len(written)},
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
    server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler)
    Thread(target=server.serve_forever, daemon=True).start()
    decode_forever()
