from datetime import date

import pytest

from deskwren.teaching.end_dates import last_day_in

TUESDAY = date(2026, 12, 29)
ENDS = {
    "2027-01-02": [
        "We are closed until 2 January",
        "closed till jan 2!!",
        "Closed until January 2nd, 2027.",
        "closed through Saturday, the 2nd of January",
        "closed until 5pm on 2 Jan",
        "Closed from 24 December to 2 January",
        "closed 24 Dec - 2 Jan",
        "no shipping until 2027-01-02",
        "closed until 2/1/27",
        "closed until 2/1",
        "closed until Saturday",
        "We are closed, back on 2 January",
        "Wir haben bis zum 2. Januar geschlossen",
        "geschlossen bis 2.1.",
        "Cerramos hasta el 2 de enero",
        "Fermé jusqu’au 2 janvier",
        "Fermé du 24 décembre au 2 janvier",
        "Estamos fechados até dia 2 de janeiro",
        "Мы закрыты до 2 января",
        "закрыты до 02.01",
        "本店休息至1月2日",
        "1月2日前不发货",
    ],
    "2026-12-29": ["10% off today only", "only today: free wrapping", "closed until 29 December"],
    "2026-12-30": ["closed until tomorrow"],
    "2026-12-31": ["closed 30-31 December", "sale until the end of the month"],
    "2027-01-05": ["closed until next Tuesday"],
    "2027-01-15": ["closed until Friday 15 January", "Mugs until 3 Jan, and lamps until 15 Jan"],
    "2027-03-31": ["Free shipping until the end of March", "gratis bis Ende März"],
    "2028-02-29": ["until 29 February"],
    "2024-03-01": ["Lamps sold until 1 March 2024 have a fuse"],
    None: [
        "We open at 9 and stay until 6pm",
        "Open Monday until Friday",
        "Montag bis Freitag bis 18.00",
        "Open Monday to Friday",
        "We ship only on Friday",
        "Closed on 25 December",
        "New lamps come on 5 January",
        "Closed until further notice",
        "Returns are accepted for 30 days",
        "Doses hasta 1/2 kg",
        "closed until 31 February",
    ],
}


@pytest.mark.parametrize(("text", "day"), [(text, day) for day, texts in ENDS.items() for text in texts])
def test_the_last_day_is_read_from_the_words(text, day):
    assert last_day_in(text, TUESDAY) == (day and date.fromisoformat(day))
