"""The main job on each kind of model server, through `deskwren run` with default pacing and bursts."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from deskwren_storage.store import Store
from tests.doubles import KEY, SHAPES, TOKEN, Answer, ModelDouble, TelegramDouble
from tests.harness import Clock, Shop

FACTS = ("Maria Chen", "2023ABCD", "maria.chen@example.com")
SUMMARY = "The customer's lamp is late."


def remember_across_a_restart(shape, folder):
    folder.mkdir()
    url, clock = f"sqlite:///{folder / 'desk.db'}", Clock()
    with ExitStack() as stack:
        model = stack.enter_context(ModelDouble(shape=SHAPES[shape]))
        telegram = stack.enter_context(TelegramDouble())
        shop = stack.enter_context(
            Shop(telegram, stack.enter_context(Store.open(url, clock)), clock, folder, forks=True)
        )
        variables = {
            "DATABASE_URL": url,
            "TELEGRAM_API_URL": telegram.url,
            "TELEGRAM_BOT_TOKEN": TOKEN,
            "OPENAI_BASE_URL": model.url,
            "OPENAI_API_KEY": KEY,
            "DESKWREN_MODEL": "reply-model",
            "DESKWREN_MEMORY_MODEL": "memory-model",
            "DESKWREN_BUFFER_TOKENS": "60",
        }
        model.reply, model.summary = "Let me look.", SUMMARY
        if shape == "openrouter":
            model.fail(Answer.failed_while_writing("Let me", 502))
            model.fail(429)
        worker, maria = shop.spawn(**variables), shop.customer()
        maria.writes("hi, I'm Maria Chen")
        maria.says("order 2023ABCD is late, write to maria.chen@example.com pls")
        maria.says("its the tall lamp with the linen shade, i need it by friday for my mums birthday party")
        shop.wait_until(lambda: maria.summary)
        shop.settle()
        worker.terminate()
        assert worker.wait() == 0

        shop.spawn(**variables)
        maria.says("any news?")
        assert maria.received == ["Let me look."] * 3, shape
        prompt = model.replies[-1]
        assert all(known in prompt.system for known in (*FACTS, SUMMARY)), shape
        assert not any(fact in text for fact in FACTS for _, text in prompt.dialogue), shape
        assert telegram.refused == []


def test_a_customer_is_remembered_across_a_restart_on_every_kind_of_server(monkeypatch, tmp_path):
    monkeypatch.delenv("DESKWREN_BURST_SECONDS")
    monkeypatch.delenv("DESKWREN_PACING")
    shapes = ("openai", "gemini", "mistral", "openrouter", "ollama")
    # Most of the time goes on waiting out bursts, so the shops run side by side.
    with ThreadPoolExecutor(len(shapes)) as pool:
        for running in [pool.submit(remember_across_a_restart, shape, tmp_path / shape) for shape in shapes]:
            running.result()
