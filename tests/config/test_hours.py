from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from deskwren.config.hours import Hours
from deskwren.config.settings import Settings
from deskwren.errors import SettingsError


def next_open(hours, now, zone=UTC):
    """Both times are days of March 2026, whose 2nd is a Monday."""
    at = datetime.fromisoformat(f"2026-03-{now}").replace(tzinfo=zone).astimezone(UTC)
    return f"{Hours.parse(hours).next_open(at, zone).astimezone(zone):%d %H:%M}"


@pytest.mark.parametrize(
    ("hours", "now", "expected"),
    [
        ("Mon-Fri 09:00-17:00", "02 08:59", "02 09:00"),
        ("Mon-Fri 09:00-17:00", "02 09:00", "02 09:00"),
        ("Mon-Fri 09:00-17:00", "02 16:59", "02 16:59"),
        ("Mon-Fri 09:00-17:00", "02 17:00", "03 09:00"),
        ("Mon-Fri 09:00-17:00", "06 18:00", "09 09:00"),
        ("Mon-Fri 9-17, Sat 10-14", "06 18:00", "07 10:00"),
        ("Mon-Fri 9-12, 13-17", "03 12:30", "03 13:00"),
        ("Mon 9-17", "02 18:00", "09 09:00"),
        ("Sat-Mon 9-17", "07 18:00", "08 09:00"),
        ("Fri 22-06", "07 05:00", "07 05:00"),
        ("Fri 22-06", "07 06:00", "13 22:00"),
        ("Mon 0-24", "02 23:59", "02 23:59"),
        ("9-17", "07 18:00", "08 09:00"),
        ("", "08 03:00", "08 03:00"),
    ],
)
def test_when_staff_are_next_there(hours, now, expected):
    assert next_open(hours, now) == expected


def test_hours_follow_the_shops_clock_when_summer_time_starts():
    assert next_open("9-17", "28 18:00", ZoneInfo("Europe/Berlin")) == "29 09:00"


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("Monday to Friday: 9am – 5:30PM", "Mon-Fri 09:00-17:30"),
        ("mon,tue,wed 9.30-17", "Mon-Wed 09:30-17:00"),
        ("Sat & Sun 10-14", "Sat-Sun 10:00-14:00"),
        ("Sat 1-5pm", "Sat 13:00-17:00"),
        ("Sat 9-5pm", "Sat 09:00-17:00"),
        ("Sat 10-12pm", "Sat 10:00-12:00"),
        ("Sat 12pm-12am", "Sat 12:00-24:00"),
        ("Mon-Fri 9-17; Sat, Sun closed", "Mon-Fri 09:00-17:00"),
        ("Daily 9-17, Sun closed", "Mon-Sat 09:00-17:00"),
    ],
)
def test_hours_as_shops_write_them(written, plain):
    assert Hours.parse(written) == Hours.parse(plain)


@pytest.mark.parametrize(
    "text", ["sometimes", "Mon-Fri", "Mon 9", "Mon 9-25", "Mon 9:60-17", "Mon 9-5", "Sun 12-5", "Sun closed"]
)
def test_hours_that_cannot_be_read_stop_the_start(monkeypatch, text):
    monkeypatch.setenv("DESKWREN_HOURS", text)
    with pytest.raises(SettingsError, match=r"DESKWREN_HOURS .* such as Mon-Fri 09:00-17:00"):
        Settings.load()
