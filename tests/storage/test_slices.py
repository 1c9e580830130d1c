"""A long job leaves the write lock free often enough, and for long enough, that another process gets it."""

import pytest

from deskwren_storage import slices
from deskwren_storage.slices import Slices

LONGEST_BUSY_RETRY_SECONDS = 0.1


class Stopwatch:
    def __init__(self):
        self.now = 0.0
        self.pauses = []

    def sleep(self, seconds):
        self.now += seconds
        self.pauses += [round(seconds, 3)] if seconds else []


@pytest.fixture
def watch(monkeypatch):
    watch = Stopwatch()
    monkeypatch.setattr(slices, "monotonic", lambda: watch.now)
    monkeypatch.setattr(slices, "sleep", watch.sleep)
    return watch


def work(store, watch, writes, between=0.0):
    job = Slices(store)
    for _ in range(writes):
        with job.writing():
            watch.now += 0.1
        watch.now += between


def test_a_job_that_only_writes_pauses_for_longer_than_sqlite_waits_between_tries(store, watch):
    work(store, watch, writes=10)
    assert len(watch.pauses) == 3
    assert min(watch.pauses) > LONGEST_BUSY_RETRY_SECONDS


def test_work_between_writes_shortens_the_pause(store, watch):
    work(store, watch, writes=4, between=0.05)
    assert watch.pauses == [0.06]


def test_a_job_that_leaves_long_gaps_never_pauses(store, watch):
    work(store, watch, writes=10, between=0.2)
    assert watch.pauses == []


def test_slices_inside_one_transaction_never_pause(store, watch):
    with store.writing() as tx:
        work(tx, watch, writes=10)
    assert watch.pauses == []
