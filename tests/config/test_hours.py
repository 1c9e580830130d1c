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
        ("9am to 5pm weekdays", "Mon-Fri 9-17"),
        ("Weekdays 9am-5pm, weekends 10am to 2pm", "Mon-Fri 9-17, Sat-Sun 10-14"),
        ("9am-5pm Mon through Fri, 10am-2pm Sat, closed Sunday", "Mon-Fri 9-17, Sat 10-14"),
        ("9am-5pm weekdays and 10am-noon Saturdays", "Mon-Fri 9-17, Sat 10-12"),
        ("9am-5pm weekdays, Sat & Sun 10am-2pm", "Mon-Fri 9-17, Sat-Sun 10-14"),
        ("9 a.m. – 5 p.m., Mon. to Fri.", "Mon-Fri 9-17"),
        ("We’re open between 9am and 5.30pm on weekdays. Closed on weekends.", "Mon-Fri 9-17:30"),
        ("Closed Mondays, Tue thru Sun 10-18", "Tue-Sun 10-18"),
        ("noon to midnight every day", "12-24"),
        ("every day except Sunday 9-17", "Mon-Sat 9-17"),
        ("9-12 and 1-5pm weekdays", "Mon-Fri 9-12, 13-17"),
        ("0900-1730 M-F", "Mon-Fri 9-17:30"),
        ("weekdays - 9h to 17h30; Sat: 9-11", "Mon-Fri 9-17:30, Sat 9-11"),
        ("Fri & Sat 6pm till 2am", "Fri-Sat 18-02"),
        ("weekends 22-6", "Sat-Sun 22-06"),
        ("24/7", "0-24"),
        ("Open 24 hours a day, 7 days a week", "0-24"),
        ("24/7 except Sundays", "Mon-Sat 0-24"),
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


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ("9 to 5 weekdays", "am or pm"),
        ("8-10 every day", "am or pm"),
        ("weekdays 8-10, Sat all day", "am or pm"),
        ("weekdays 9-17, weekends 1-5", "am or pm"),
        ("6pm-11 weekdays", "am or pm"),
        ("7 to midnight", "am or pm"),
        ("weekdays 9am-17am", "am or pm"),
        ("weekdays 9-17, Fri 9-13", "overlap"),
        ("9-17 Mon, Wed, Sat 10-noon", "days before its times"),
        *(
            (text, "9am to 5pm weekdays")
            for text in (
                "weekdays",
                "weekdays 9-17; Sat",
                "weekdays 9-17, closed 12-13",
                "weekdays 9-17 except Sun",
                "weekdays 9-17 EST",
                "9am-5pm daily, Mon-Fri",
                "Mon-Wed-Fri 9-17",
                "Sun 10-noon, closed weekends",
                "9-noon, " * 27 + "except",
            )
        ),
    ],
)
def test_a_phrase_with_two_meanings_or_none_is_refused_with_the_remedy(text, remedy):
    with pytest.raises(ValueError, match=remedy):
        Hours.parse(text)


@pytest.mark.parametrize(
    ("text", "meaning", "in_doubt"),
    [
        ("9am-5pm Mon-Fri, Sun closed", "Sat 9-17", True),
        ("9-17 Mon, Sat 18-20", "9-17, Mon & Sat 18-20", True),
        ("24-7", "24-07", True),
        ("Sat 1-5", "Sat 01-05", False),
        ("9-17, Sun closed", "Mon-Sat 9-17", False),
        ("Mon-Fri 9-12, 13-17, Sat 10-14", "Mon-Fri 9-12, Mon-Fri 13-17, Sat 10-14", False),
    ],
)
def test_the_plain_form_keeps_its_meaning_even_where_a_phrase_would_have_another(text, meaning, in_doubt):
    hours = Hours.parse(text)
    assert (hours.describe(), hours.in_doubt) == (Hours.parse(meaning).describe(), in_doubt)


def test_a_whole_day_is_described_as_one():
    assert (
        Hours.parse("Mon all day, Tue noon-midnight")
        .describe()
        .startswith("Mon 00:00-24:00; Tue 12:00-00:00")
    )
