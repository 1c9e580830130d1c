import pytest

from deskwren.language.terms import query_words, terms


def finds(question, text):
    return any(form in terms(text) for word in query_words(question) for form in word.forms)


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("deliveries", "the delivery was late"),
        ("buy", "I bought it"),
        ("allergies", "I am allergic"),
        ("ＡＢ１２３", "code ab123"),
        ("devolucion", "quiero una DEVOLUCIÓN"),
        ("zapato", "los zapatos"),
        ("strasse", "in der Straße"),
        ("cafe\u0301", "café"),
        ("kettle", "ket\u200btle"),
        ("посылка", "жду посылку"),
        ("елка", "ёлки"),
        ("发票", "请开发票给我"),
        ("iphone", "我的iPhone坏了"),
        ("配送", "配送はいつですか"),
        ("배송", "배송이 늦어요"),
        ("hat", "red hat"),
        ("car", "car seat"),
    ],
)
def test_a_word_is_found_however_it_was_typed(question, text):
    assert finds(question, text)


@pytest.mark.parametrize(
    "text",
    [
        "What didn't you do?",
        "¿por qué no?",
        "você não",
        "ich bin nicht da",
        "c'est ça",
        "а у вас?",
        "是什么呢",
    ],
)
def test_stop_words_leave_no_terms(text):
    assert terms(text) == []


def test_one_language_s_stem_does_not_find_another_s_word():
    assert not finds("plane", "what is the plan")
