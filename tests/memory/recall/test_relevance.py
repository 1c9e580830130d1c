import pytest

NEIGHBOUR = "If I'm out, leave the parcel with my neighbour Mrs Okafor at number 12."
SHOP_TALK = [
    *(NEIGHBOUR, "Noted, thanks."),
    *("Any news on my order? I need it by Friday.", "It leaves the warehouse today."),
    *("Is the teapot safe in a dishwasher?", "Yes, on the top rack."),
    *("ok thanks, great", "You're welcome! Anything else I can help with?"),
    *("My card was charged twice", "I have refunded the second charge."),
    *("Good", "Have a nice day."),
]


@pytest.mark.parametrize("turns", [1, 30, 1500])
@pytest.mark.parametrize(
    "question",
    [
        "what did I say about the neighbour?",
        "Which neighbor takes it?",
        "NEIGHBOURS",
        "Is the neighbour still ok?",
    ],
)
def test_one_distinctive_word_brings_the_first_message_back(chat, turns, question):
    assert chat.says(NEIGHBOUR, "Noted.").idles(turns).recalled(question) == [NEIGHBOUR]


@pytest.mark.parametrize(
    "text",
    [
        *("thanks", "ok", "any news?", "great, thank you!", "I need help with my order", "👍", "", "12"),
        *("Do you sell umbrellas?", "Could I get a birthday card with a floral envelope and a ribbon?"),
        *("gracias", "Danke, alles gut", "merci beaucoup", "спасибо, хорошо", "好的，谢谢", "有消息吗？"),
    ],
)
def test_small_talk_and_new_subjects_bring_nothing(chat, text):
    chat.says("gracias", "De nada", "Danke, alles gut", "Gern", "merci beaucoup", "De rien")
    chat.says("спасибо, хорошо", "Пожалуйста", "好的，谢谢。有消息告诉我", "有消息马上通知")
    assert chat.says(*SHOP_TALK).recalled(text) == []


@pytest.mark.parametrize("turns", [3, 8, 200])
def test_words_that_run_through_the_chat_bring_nothing(chat, turns):
    assert chat.idles(turns).recalled("Just chatting about the weather, part 2") == []


def test_a_line_that_keeps_coming_round_brings_nothing(chat):
    lines = [
        f"I like {thing}"
        for thing in ["tea", "rain", "jazz", "chess", "maps", "owls", "figs", "snow", "kites", "boats"]
    ]
    chat.says(*(text for line in lines * 4 for text in (line, "I see.")))
    assert chat.recalled("I like jazz") == []


def test_a_question_comes_with_its_answer(chat):
    assert chat.says(*SHOP_TALK).recalled("So can the teapot go in the dishwasher?") == SHOP_TALK[4:6]


def test_a_colour_alone_does_not_tie_two_things(chat):
    chat.says("The blue lamp is cracked", "Sorry.").idles(9)
    assert chat.recalled("Do you have blue umbrellas?") == []
    assert chat.recalled("And the blue one?") == ["The blue lamp is cracked"]


def test_what_the_prompt_shows_is_not_recalled(chat):
    assert chat.idles(5).says(NEIGHBOUR, "Noted.").recalled("And the neighbour?") == []


def test_at_most_four_come_back_and_the_first_mention_can_be_one(chat):
    chat.says(NEIGHBOUR, "Noted.").idles(100)
    for pet in ["cat", "dog", "hen", "fox", "owl", "bee", "ant", "elk", "ram", "yak"]:
        chat.says(f"Did the neighbour bring a {pet}?", "No.")
    recalled = chat.idles(2).recalled("What did I say about the neighbour?")
    assert recalled[0] == NEIGHBOUR
    assert len(recalled) == 4


def test_an_identifier_is_enough_in_a_long_sentence(chat):
    chat.says("The voucher is SPRING4471", "Noted.").idles(5)
    text = "At the checkout page my browser rejected SPRING4471 with a red banner near the basket"
    assert chat.recalled(text) == ["The voucher is SPRING4471"]


@pytest.mark.parametrize(
    ("said", "asked"),
    [
        ("如果我不在家，请把包裹交给邻居王阿姨", "我之前说邻居什么来着？"),
        ("如果我不在家，请把包裹交给邻居王阿姨", "可以放邻居那里吗"),
        ("我对花生过敏", "这款饼干含花生吗？"),
        ("我家猫咪不吃鱼", "我的猫呢？"),
        ("Deja el paquete con mis vecinos", "¿Qué dije del vecino?"),
        ("Pode deixar com os meus vizinhos", "O que eu falei do vizinho?"),
        ("Bitte bei den Nachbarn abgeben", "Was habe ich über den Nachbar gesagt?"),
        ("Laissez le colis chez mes voisins", "Qu'est-ce que j'ai dit sur le voisin ?"),
        ("Оставьте посылку у соседки", "Что я говорил про соседку?"),
    ],
)
def test_each_language_is_recalled(chat, said, asked):
    assert chat.says(said, "OK").idles(2).recalled(asked) == [said]


def test_a_chat_sees_only_itself(chat, other_chat):
    other_chat.says(NEIGHBOUR, "Noted.")
    assert chat.idles(3).recalled("What did I say about the neighbour?") == []
    assert chat.search("Okafor") == []


def test_a_lone_chinese_character_does_not_tie_two_subjects(chat):
    chat.says("你们发货到新疆吗？", "发的", "台灯的灯罩裂了", "抱歉").idles(2)
    assert chat.recalled("那个台灯能不能给我换一个新的寄到公司") == ["台灯的灯罩裂了"]
