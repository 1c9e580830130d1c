import re

import pytest

from deskwren.language.cues import ENGLISH, any_of, meanings, pattern, words


@pytest.mark.parametrize(
    ("entries", "text", "found"),
    [
        (["order"], "my order, reordered", ["order"]),
        (["order", "order number"], "order  number 5", ["order  number"]),
        (["bestell*"], "die bestellung abbestellen", ["bestellung"]),
        (["订单", "card"], "我的订单card号", ["订单", "card"]),
        (["a.b"], "a.b axb", ["a.b"]),
        ([r"/\d+x/", "two"], "two or 12x", ["two", "12x"]),
        ([], "anything", []),
    ],
)
def test_phrases_match_whole_words_and_expressions_match_as_written(entries, text, found):
    assert re.findall(any_of(entries), text) == found


def test_a_list_holds_every_language_unless_some_are_named():
    assert {"thanks", "gracias"} <= words("intents.thanks")
    assert "gracias" not in words("intents.thanks", ENGLISH)


def test_a_short_word_loses_its_accent_only_for_folded_text():
    assert not pattern("<recall.asking>").fullmatch("que")
    assert pattern("<recall.asking>", folded=True).fullmatch("que")


def test_an_expression_may_name_another_list():
    assert pattern("<recall.nth_question>", ENGLISH, folded=True).search("my third question")
    assert meanings("recall.nth")["funfte"] == "5"


def test_a_list_that_no_language_has_is_an_error():
    with pytest.raises(KeyError, match=r"recall\.nothing"):
        pattern("<recall.nothing>")
