from datetime import UTC, datetime

import pytest

from deskwren.transcripts.entries import DateOrder, Remarks
from deskwren.transcripts.errors import TranscriptError, Unclear
from tests.transcripts.messengers.samples import ANDROID, IOS, entries, left_out, said, spoken


def test_android():
    assert spoken(ANDROID) == [
        ("Zoë Brandt", "The café table, order 2023ABCD, wobbles.\nReach me: zoe@example.org"),
        ("Oak & Co", "A new leg is on its way."),
    ]
    assert said(ANDROID)[1].at == datetime(2025, 4, 2, 16, 40, tzinfo=UTC)
    assert left_out(ANDROID) == ["system message", "media"]


def test_ios():
    assert spoken(IOS) == [("Zoë Brandt", "It wobbles."), ("Oak & Co", "Sorry!")]
    assert [one.at.hour for one in said(IOS)] == [0, 13]
    assert left_out(IOS) == ["system message", "media"]


@pytest.mark.parametrize(
    "stamp",
    [
        "21/03/25, 21:05",
        "3/21/25, 9:05\u202fPM",
        "21/3/25, 9:05\u202fp.\xa0m.",
        "21.03.25, 21:05",
        "21-03-2025 21:05",
        "2025/3/21 晚上9:05",
        "2025年3月21日 下午9:05",
        "2025-03-21 21:05",
        "21/03/25 21.05",
        "21.3.2025 klo 21.05",
        "2025. 3. 21. 오후 9:05",
        "21.03.25, 9:05 nachm.",
        "21 Mar 2025, 21:05",
        "March 21, 2025 at 9:05 pm",
        "21:05, 21/03/2025",
        "2025-03-21T22:05:00+01:00",
        "٢١\u200f/٣\u200f/٢٠٢٥، ٩:٠٥ م",
        "3/21/25, 9:05?PM",
        "21.03.25, 9:05 abends",
        "21/03/2025 9:05 da noite",
        "21/3/25, 9:05 de la noche",
        "21/03/2025, 9:05 in the evening",
        "21.03.2025, 9:05 вечера",
        "21/3/25, रात 9:05",
        "21/03/2025 9.05 malam",
        "21/03/2025, 9:05 CH",
        "2025. 03. 21. du. 9:05",
        "2025-03-21 21 h 05",
        "21.03.25 г., 21:05 ч.",
        "21/3/68 21:05",
        "21/3/2568 BE, 21:05 น.",
        "۱۴۰۴/۱/۱،\u200f ۲۱:۰۵",
        "R7/03/21 21:05",
        "民國114/3/21 下午9:05",
    ],
)
@pytest.mark.parametrize("layout", ["{} - Zoë: Hi", "[{}] Zoë: Hi"])
def test_each_regions_spelling_gives_the_same_time(layout, stamp):
    (one,) = said(layout.format(stamp))
    assert (one.speaker, one.text, one.at) == ("Zoë", "Hi", datetime(2025, 3, 21, 21, 5, tzinfo=UTC))


def test_an_ambiguous_date_names_the_flag_that_settles_it():
    log = "03/04/2025, 09:14 - Zoë: Hi\n"
    with pytest.raises(Unclear, match=r"line 1: .*--date-order dmy or --date-order mdy") as raised:
        entries(log)
    assert (raised.value.option, raised.value.choices) == ("date_order", ["dmy", "mdy"])
    assert said(log, date_order=DateOrder.MONTH_FIRST)[0].at.month == 3
    assert said(log + "25/04/2025, 09:14 - Zoë: Hi\n", date_order=DateOrder.MONTH_FIRST)[0].at.month == 4


def test_an_impossible_date_is_named_by_its_line():
    with pytest.raises(TranscriptError, match="line 6: the date cannot be read"):
        entries(ANDROID + "31/31/2025, 09:14 - Zoë: Hi\n")


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("Zoë: IMG-20250321-WA0001.jpg (file attached)\nThe left leg", [("Zoë", "The left leg")]),
        ("Zoë: invoice.pdf (file attached)\ninvoice.pdf", []),
        ("Zoë: invoice.pdf (see above)", [("Zoë", "invoice.pdf (see above)")]),
        ("Zoë: <zoe@example.org>", [("Zoë", "<zoe@example.org>")]),
        ("Zoë: <Médias omis>", []),
        ("Zoë: <Media omitted>\nThe box", [("Zoë", "The box")]),
        ("Zoë: This message was deleted", []),
        ("Zoë: This message was deleted by mistake", [("Zoë", "This message was deleted by mistake")]),
        ("Zoë: a\n\nb <This message was edited>", [("Zoë", "a\n\nb")]),
        ('Sam created group "Oak: offers"', []),
        ('Sam "Sammy" Lee: Note: soon', [('Sam "Sammy" Lee', "Note: soon")]),
        ("\u202a+1\xa0202\xa0555\u20110188\u202c: Hi", [("+1 202 555-0188", "Hi")]),
        ("Zoë: See\n[21/03/25, 08:00] Courier: Late", [("Zoë", "See\n[21/03/25, 08:00] Courier: Late")]),
    ],
)
def test_only_what_a_person_wrote_is_kept(line, kept):
    assert spoken(f"21/03/25, 09:00 - Sam: Hello\n\ufeff21/03/25, 09:14 - {line}\n")[1:] == kept


def test_a_title_above_the_first_message_is_counted():
    titled = "Chat with Zoë\n\n" + ANDROID
    assert said(titled) == said(ANDROID)
    assert left_out(titled)[0] == "title"


@pytest.mark.parametrize(
    ("time", "hour"),
    [
        ("7:00 morgens", 7),
        ("12:10 mittags", 12),
        ("1:10 mittags", 13),
        ("12:10 nachts", 0),
        ("11:10 nachm.", 23),
        ("2:10 da madrugada", 2),
        ("12:10 da tarde", 12),
        ("11:10 at night", 23),
        ("2:10 at night", 2),
        ("3:10 de l’après-midi", 15),
    ],
)
def test_a_part_of_the_day_starts_a_message_and_settles_its_hour(time, hour):
    _, second = said(f"21.03.24, 21:29 - Zoë: Hi\n22.03.24, {time} - Sam: Hello\n")
    assert (second.speaker, second.at.hour) == ("Sam", hour)


@pytest.mark.parametrize("stamp", ["21/03/2014 17:03:48", "3/21/14, 5:03:48 PM", "21.03.14 5:03:48 nachm."])
def test_old_ios(stamp):
    log = f"{stamp}: Zoë joined\n{stamp}: Zoë: Hi: you\nand you\n{stamp}: Sam: Hello\n"
    assert spoken(log) == [("Zoë", "Hi: you\nand you"), ("Sam", "Hello")]
    assert said(log)[0].at == datetime(2014, 3, 21, 17, 3, 48, tzinfo=UTC)


@pytest.mark.parametrize(
    ("stamp", "cause"),
    [
        ("22/03/2025, 9:05 blorp", "line 6: the words beside the time are not known"),
        ("1446/9/21, 21:05", "line 6: .*Islamic calendar"),
        ("21/9/46, 21:05", "in the future.*Gregorian"),
    ],
)
def test_a_time_that_cannot_be_told_names_the_cause(stamp, cause):
    with pytest.raises(TranscriptError, match=cause):
        entries(f"{ANDROID}{stamp} - Sam: Hi\n")


@pytest.mark.parametrize(
    "line",
    [
        "[21/03/25, 08:00] Sam: Hi",
        "21/03/2025 08:00:00: Sam: Hi",
        "21/03/2025 | 08:00 — Sam: Hi",
        "21 मार्च 2025, 8:00 - Sam: Hi",
        "21/03/2025 around 8:00 - the courier came",
    ],
)
def test_a_line_like_a_header_that_is_kept_as_text_is_reported(line):
    remarks = Remarks()
    assert said(f"{ANDROID}{line}\n", remarks=remarks)[-1].text.endswith(line)
    (warning,) = remarks.warnings
    assert "line 6: it looks like the start of a message" in warning


def test_a_date_in_a_sentence_is_not_reported():
    remarks = Remarks()
    said(f"{ANDROID}21/03/2025 at 10:30 suits me\n12 cups, 14.50 each: 174.00\n", remarks=remarks)
    assert remarks.warnings == []
