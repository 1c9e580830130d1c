"""Writes that share a commit on SQLite."""

import asyncio

from deskwren_storage.store import Store


def test_a_stream_of_urgent_writes_goes_first_but_starves_no_other():
    async def race(store):
        order = []

        def urgent(tx):
            order.append("urgent")
            if len(order) < 50:
                writes.append(asyncio.create_task(store.write(urgent, urgent=True)))

        writes = [asyncio.create_task(store.write(lambda tx: order.append("ordinary")))]
        writes.append(asyncio.create_task(store.write(urgent, urgent=True)))
        while writes:
            await writes.pop()
        return order

    with Store.open("sqlite:///shop.db") as store:
        assert 0 < asyncio.run(race(store)).index("ordinary") < 10
