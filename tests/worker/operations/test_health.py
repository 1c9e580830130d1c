import asyncio
import re
import socket
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from deskwren.worker import health, health_port
from deskwren.worker.health import Health
from deskwren_storage.repositories.queues.claims import new_poll_claim
from tests.harness import deskwren


def failing(watch):
    return {part for part, problem in asyncio.run(watch.check()).items() if problem}


def test_a_working_shop_is_healthy_and_counts_what_it_does(shop, model, port):
    shop.spawn(DESKWREN_HEALTH_PORT=str(port.number))
    ana = shop.customer()
    shop.telegram.fail("sendMessage", 502, "Bad Gateway")
    ana.says("Zelda here, about my parcel")
    shop.wait_until(lambda: port.metrics()["deskwren_sends_total sent"] == 1)
    assert port.health() == {"status": "ok", "poller": True, "problems": {}}
    found = port.metrics()
    for name in ("turns_total done", "turn_seconds_count", "model_calls_total done", "sends_total failed"):
        assert found[f"deskwren_{name}"] == 1
    assert found["deskwren_model_tokens_total prompt reply-model"] > 0
    assert found["deskwren_queue_depth outbox"] == found["deskwren_open_cases"] == 0
    assert not any(ana.chat in name or "Zelda" in name for name in found)
    assert port.client.get("/").status_code == 404
    assert port.client.head("/healthz").status_code == port.client.head("/metrics/").status_code == 200
    assert "deskwren_poller 1.0" in port.client.get("/metrics?name[]=deskwren_poller").text

    page = (Path(__file__).parents[3] / "docs/developers/worker.md").read_text(encoding="utf-8")
    served = {
        re.sub(r"_(bucket|count|sum)$", "", name.split()[0]) for name in found if "_created" not in name
    }
    assert {name for name in served if name.startswith("deskwren")} == set(re.findall(r"deskwren_\w+", page))


@pytest.mark.parametrize("method", ["getMe", "getUpdates"])
def test_health_fails_while_telegram_cannot_be_polled(shop, port, method):
    shop.telegram.fail(method, 502, "Bad Gateway", times=None)
    shop.open(health_port=port.number)
    shop.wait_until(lambda: shop.telegram.attempts(method))
    shop.clock.advance(seconds=60)
    assert port.failing() == {"polling"}
    shop.telegram.heal()
    shop.customer().says("/start")
    assert port.failing() == set()


def test_a_standby_is_healthy(shop, port):
    with shop.store.writing() as tx:
        tx.claims.hold(new_poll_claim(), 3600)
    shop.open(health_port=port.number)
    shop.wait_until(lambda: shop.telegram.attempts("setMyCommands"))
    shop.clock.advance(minutes=10)
    assert port.health() == {"status": "ok", "poller": False, "problems": {}}


@pytest.mark.parametrize("queue", ["inbox", "outbox"])
def test_a_long_queue_is_healthy_while_it_moves(store, clock, queue):
    with store.writing() as tx:
        for number in range(4):
            getattr(tx, queue).add("1", {}, str(number))
    clock.advance(hours=5)
    watch = Health(store, model_seconds=30, monotonic=clock.monotonic)
    for _ in range(3):
        assert failing(watch) == set()
        clock.advance(seconds=100)
        with store.writing() as tx:
            getattr(tx, queue).settle(getattr(tx, queue).waiting("1"))
    assert failing(watch) == set()
    clock.advance(seconds=220)
    assert failing(watch) == {queue}


@pytest.mark.parametrize("failed", [False, True])
@pytest.mark.parametrize("wait_seconds", [50, 3600])
def test_a_short_wait_is_healthy_and_a_long_one_is_not_whatever_its_cause(store, clock, failed, wait_seconds):
    watch = Health(store, model_seconds=30, monotonic=clock.monotonic)
    with store.writing() as tx:
        tx.outbox.add("1", {})
        tx.outbox.add("1", {})
    found = []
    for _ in range(4):
        with store.writing() as tx:
            tx.outbox.postpone(tx.outbox.waiting("1")[0], wait_seconds, failed=failed)
        found.append(failing(watch))
        clock.advance(seconds=50)
    assert found == [set(), set(), set(), {"outbox"}]


@pytest.mark.parametrize("hours", [-1, 1])
def test_a_step_of_the_clock_neither_fails_health_nor_hides_a_stall(store, clock, hours):
    watch = Health(store, model_seconds=30, monotonic=clock.monotonic)
    with store.writing() as tx:
        tx.outbox.add("1", {})
    with watch.polling():
        assert failing(watch) == set()
        clock.step(hours=hours)
        assert failing(watch) == set()
        clock.advance(seconds=130)
        assert failing(watch) == {"polling", "outbox"}


@pytest.mark.sqlite_only
def test_health_fails_while_the_database_cannot_be_written(shop, port, monkeypatch):
    shop.open(health_port=port.number).customer().says("/start")
    with monkeypatch.context() as patch, closing(sqlite3.connect("desk.db")) as other:
        patch.setattr(health, "DATABASE_SECONDS", 0.3)
        other.execute("BEGIN IMMEDIATE")
        assert port.failing() == {"database"}
        assert port.metrics()["deskwren_healthy database"] == 0
    assert port.failing() == set()


def test_a_stuck_event_loop_is_not_healthy(store, port, monkeypatch):
    async def serve():
        with health_port.health_port("127.0.0.1", port.number, Health(store, 30), store):
            with monkeypatch.context() as patch:
                patch.setattr(health_port, "LOOP_SECONDS", 0.1)
                # Asking from the loop's own thread blocks it.
                stuck = port.failing()
            return stuck, await asyncio.to_thread(port.failing)

    assert asyncio.run(serve()) == ({"event_loop"}, set())


def test_the_gauges_show_what_waits(store, clock, port):
    with store.writing() as tx:
        for chat in "123":
            tx.outbox.add(chat, {})
        tx.outbox.dead_letter(tx.outbox.waiting("1")[0])
    clock.advance(hours=1)

    async def serve():
        with health_port.health_port("127.0.0.1", port.number, Health(store, 30), store):
            return await asyncio.to_thread(port.metrics)

    found = asyncio.run(serve())
    assert (found["deskwren_queue_depth outbox"], found["deskwren_queue_set_aside outbox"]) == (2, 1)
    assert found["deskwren_queue_oldest_seconds outbox"] >= 3600
    assert found["deskwren_queue_oldest_seconds inbox"] == 0


def test_a_bug_in_a_check_is_a_500_and_its_message_is_not_logged(store, port, monkeypatch, caplog, capsys):
    async def broken(self):
        raise KeyError("quokka")

    async def serve():
        with health_port.health_port("127.0.0.1", port.number, Health(store, 30), store):
            return await asyncio.to_thread(port.client.get, "/healthz")

    monkeypatch.setattr(Health, "check", broken)
    assert asyncio.run(serve()).status_code == 500
    assert "health port failed: KeyError" in caplog.text
    assert "quokka" not in caplog.text + capsys.readouterr().err


def test_a_port_in_use_is_one_sentence(telegram, database_url):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        number = taken.getsockname()[1]
        done = deskwren("run", fails=True, DESKWREN_HEALTH_PORT=str(number))
    assert done.stderr == f"Port {number} on 127.0.0.1 is in use: set DESKWREN_HEALTH_PORT to a free one.\n"
