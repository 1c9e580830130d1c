from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskwren.parsing.dates import AmbiguousDate, DateReader, NotADate

AT = datetime(2025, 2, 13, 14, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        *("2025-02-13T14:30:00Z", "2025-02-13 15:30+01:00", "2025-02-13 14:30:00 UTC", "20250213T143000Z"),
        *("2025-02-13 09:30:00 -0500", "2025/2/13 14:30", "2025-02-13 2:30 PM", "2025-02-13t14:30:00z"),
        *("1739457000", "1739457000000", "1739457000.0", "45701.604166667", "45701,604166667"),
        *("13.02.2025 14:30", "13.02.2025 14.30", "13/02/25, 14:30:00", "2/13/2025 2:30\u202fp.\xa0m."),
        *("Thu Feb 13 14:30:00 +0000 2025", "Thu, 13 Feb 2025 06:30:00 PST", "February 13th, 2025 at 2:30pm"),
        *("13-Feb-25 14:30", "13. Februar 2025 um 14:30 Uhr", "13 févr. 2025 14h30", "14:30 13 feb 2025"),
        *("13 de febrero de 2025, 14:30", "13 февраля 2025 г., 14:30", "20250213143000"),
        *("2025年2月13日 下午2:30", "2025年02月13日 星期四 14时30分", "２０２５/２/１３ １４：３０"),
    ],
)
def test_spellings_of_one_instant(text):
    assert DateReader().read(text) == AT


def test_a_time_with_no_zone_is_in_the_readers_zone():
    dates = DateReader(timezone(timedelta(hours=8)))
    assert dates.read("2025-02-13 22:30") == dates.read("2025-02-13T14:30Z") == dates.read("1739457000") == AT


@pytest.mark.parametrize(
    ("text", "hour"), [("12:07 AM", 0), ("12:07 PM", 12), ("9 pm", 21), ("中午12:07", 12)]
)
def test_noon_and_midnight(text, hour):
    assert DateReader().read(f"2025/02/13 {text}").hour == hour


@pytest.mark.parametrize(("other", "month"), [("13/02/2025 10:00", 2), ("02/13/2025", 3)])
def test_any_date_of_a_file_settles_the_order_of_all(other, month):
    dates = DateReader()
    dates.learn(["", "soon", "2025-01-20", "03/02/2025", other])
    assert dates.read("03/02/2025").month == month


def test_an_open_order_is_reported_only_where_it_matters():
    assert DateReader().read("02/02/2025").month == DateReader(order="dmy").read("03/02/2025").month == 2
    assert DateReader(order="ymd").read("25/02/03").date().isoformat() == "2025-02-03"
    with pytest.raises(AmbiguousDate, match="03/02/2025"):
        DateReader().read("03/02/2025 10:00")


@pytest.mark.parametrize(
    "text", ["", "soon", "14:30", "42", "2025-02-30", "02/13/2025", "0001-01-01", "9" * 500]
)
def test_what_is_no_date_is_refused(text):
    with pytest.raises(NotADate):
        DateReader(order="dmy").read(text)


@settings(derandomize=True, max_examples=300)
@given(st.text("0123456789/-.:+ Tapm年²٣", max_size=25))
def test_any_text_gives_a_zoned_time_or_our_error(text):
    dates = DateReader()
    dates.learn([text])
    try:
        at = dates.read(text)
    except (NotADate, AmbiguousDate):
        return
    assert at.utcoffset() is not None
