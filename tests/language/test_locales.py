import re
import tomllib
from importlib.resources import files

import pytest

from deskwren.language.cues import meanings, pattern, words
from deskwren.language.detect import choose_language, written_in
from deskwren.text.normalize import fold
from deskwren_prompts import LANGUAGES, LOCALES, locale, placeholders

ENGLISH = locale("en")
COMMAND = re.compile(r"(?<![a-z])(?:/|--)[a-z][a-z_-]+")
every_language = pytest.mark.parametrize("language", LANGUAGES)


def test_the_seven_languages_are_there():
    names = {locale(language)["language"]["name"] for language in LANGUAGES}
    assert names >= {"English", "Chinese", "Spanish", "Portuguese", "German", "French", "Russian"}


@every_language
@pytest.mark.parametrize("table", ["messages", "intents"])
def test_no_key_is_missing_or_extra(language, table):
    assert locale(language)[table].keys() == ENGLISH[table].keys()


@pytest.mark.parametrize("language", LOCALES)
def test_no_file_hides_a_table_of_another(language):
    folder = files("deskwren_prompts") / "locales" / language
    tables = [table for file in folder.iterdir() for table in tomllib.loads(file.read_text("utf-8-sig"))]
    assert sorted(tables) == sorted(locale(language))


@pytest.mark.parametrize("name", ["recall.nth", "recall.months"])
def test_ordinals_and_months_are_plain_phrases_under_a_number(name):
    for entry, number in meanings(name).items():
        assert int(number) != 0
        assert not set(entry) & {"*", "/"}, entry


@every_language
def test_a_translation_keeps_placeholders_and_commands(language):
    for key, text in locale(language)["messages"].items():
        english = ENGLISH["messages"][key]
        assert text.strip(), key
        assert placeholders(text) == placeholders(english), key
        assert set(COMMAND.findall(text)) == set(COMMAND.findall(english)), key


@every_language
def test_menu_descriptions_fit_telegram_and_a_week_has_seven_days(language):
    messages = locale(language)["messages"]
    assert [key for key, text in messages.items() if key.startswith("menu_") and len(text) > 256] == []
    assert len(messages["weekdays"].split(",")) == 7


@every_language
@pytest.mark.parametrize("table", ["intents", "recall"])
def test_expressions_compile_and_are_spelled_as_the_folded_text_that_they_meet(language, table):
    only = frozenset({language})
    for key in locale(language).get(table, ()):
        assert not pattern(f"<{table}.{key}>", only, folded=True).search(""), key
        for entry in words(f"{table}.{key}", only, folded=True):
            letters = re.sub(r"\\.", "", entry)
            assert fold(letters) == letters, key


WRITTEN = {
    "en": "where is my order|thanks|hello|it arrived broken|My name is José García|refund please|I am Иван",
    "zh": "你好|我的订单号是A1042|退款|我的 iPhone 15 Pro 坏了|請問可以退貨嗎|邮箱ana@example.org写错了",
    "es": "hola|donde esta mi pedido|¿Envían a Canarias?|no me ha llegado|quiero devolver el Kindle for Kids",
    "pt": "oi|cade meu pedido|nao chegou ainda|Obrigada!|quero trocar o tamanho|qual o prazo de entrega",
    "de": "wo ist meine Bestellung|danke|Guten Tag|ich moechte stornieren|"
    "Paket kaputt|was kostet der Versand",
    "fr": "bonjour|ou est ma commande|je n’ai rien reçu|merci bcp|colis casse|pouvez-vous m'aider",
    "ru": "привет|где мой заказ|Спасибо|чайник сломался|мой iPhone не пришёл|Меня зовут Олексій",
    None: "1042|ana@example.org|https://example.org/where-is-my-order|👍|ok|OK!|[photo]|/help||"
    "Ana de la Cruz|"
    "Will Smith|João da Silva|Иван Петров|张伟|Jürgen Müller|"
    "[voice message that could not be heard]|\0\ud800|"
    "dov'è il mio ordine?|non ho ricevuto il pacco|vorrei parlare con una persona|waar is mijn bestelling|"
    "ik wil het pakket terugsturen|де моє замовлення|Дякую|я хочу повернути товар, він зламаний|"
    "注文はどこですか|返品したいです|أين طلبي|주문이 어디에 있나요|gdzie jest moje zamówienie|por favor",
}


@pytest.mark.parametrize(
    ("language", "text"),
    [(code, text) for code, texts in WRITTEN.items() for text in texts.split("|")],
    ids=ascii,
)
def test_a_short_message_shows_its_language_or_none(language, text):
    assert written_in([text]) == language


@every_language
def test_each_catalogue_reads_as_its_own_language(language):
    messages = locale(language)["messages"]
    keys = ["start", "forget_question", "over_limit", "order_no_match", "no_staff"]
    assert {written_in([messages[key]]) for key in keys} == {language}


@pytest.mark.parametrize(
    ("texts", "hint", "language"),
    [
        (["1042", "ok", "wo ist mein Paket", "hello"], "fr", "de"),
        (["[photo] esta roto"], "en", "es"),
        (["1042"], "pt-BR", "pt"),
        ([], "zh_Hans", "zh"),
        ([], "it", "en"),
        ([], None, "en"),
        (["por favor"], "pt-br", "pt"),
        (["por favor"], "en", "es"),
        (["por favor", "nao chegou"], "es", "pt"),
        (["non ho ricevuto il pacco", "hola"], "de", "de"),
        (["una persona"], "it", "en"),
    ],
)
def test_the_newest_words_decide_and_then_the_telegram_tag(texts, hint, language):
    assert choose_language(texts, hint) == language
