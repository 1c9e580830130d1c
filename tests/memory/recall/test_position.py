import pytest

from deskwren.memory.recall import asks_position

FIRST, SECOND, LAST = "Do you ship to Norway?", "my kettle arrived dented", "Is there a green one?"
GREETING, ANSWER = "Hello!", "Only in blue."


@pytest.fixture
def talk(chat):
    chat.says(GREETING, "Welcome.", "I'm Maria Chen, maria@example.org", "Hello Maria.")
    chat.says(FIRST, "We do.", SECOND, "Which order?", "40917", "A new one is on its way.")
    return chat.idles(150).says(LAST, ANSWER)


MEANT = {
    FIRST: [
        "go back to my first question",
        *("what did I ask first?", "What was my very first question", "whats the first thing i asked you?"),
        *("Sorry, I lost the thread. What did I first ask?", "Can you remind me what my first question was?"),
        *("what did I ask at the beginning of this chat?", "Do you remember what I asked you first?"),
        *(
            "我的第一个问题是什么",
            "我最开始问了什么？",
            "你还记得我问的第一个问题吗？",
            "我第一次问你的是什么",
        ),
        *(
            "¿Cuál fue mi primera pregunta?",
            "que te pregunte al principio",
            "Qual foi a minha primeira pergunta?",
        ),
        *(
            "Was war meine erste Frage?",
            "Was habe ich zuerst gefragt?",
            "Quelle était ma première question ?",
        ),
        *(
            "Qu’est-ce que j’ai demandé en premier ?",
            "Какой был мой первый вопрос?",
            "О чём я спросил сначала?",
        ),
    ],
    SECOND: [
        "What was my second question?",
        "and my 2nd question?",
        "我的第二个问题是什么？",
        "Meine zweite Frage?",
    ],
    LAST: [
        *(
            "my previous question?",
            "What did I just ask?",
            "what was my last message",
            "What did I just say?",
        ),
        *(
            "我上一个问题是什么",
            "我刚才问了什么？",
            "¿Cuál fue mi pregunta anterior?",
            "O que eu acabei de perguntar?",
        ),
        *("Wie lautete meine letzte Frage?", "Ma question précédente ?", "Повтори мой предыдущий вопрос"),
    ],
    ANSWER: [
        *(
            "what did you say last?",
            "Repeat your last answer please",
            "你刚才说了什么",
            "¿Qué acabas de decir?",
        ),
        *(
            "O que você disse por último?",
            "Was hast du zuletzt gesagt?",
            "Quelle était ta dernière réponse ?",
        ),
        "Что ты только что сказал?",
    ],
    GREETING: ["What was my first message?", "what was the first thing I said?", "我说的第一句话是什么"],
}


@pytest.mark.parametrize(
    ("question", "meant"), [(one, meant) for meant, many in MEANT.items() for one in many]
)
def test_a_question_about_position_gets_the_message_meant(talk, question, meant):
    assert asks_position(question)
    assert talk.search(question) == [meant]
    assert talk.recalled(question) == [meant]


@pytest.mark.parametrize(
    "text",
    [
        *("Do you offer first class shipping?", "Where is my first order?", "This is my first time here"),
        *("One last question: do you gift wrap?", "I have one last question", "wait a second"),
        *(
            "My first question is about refunds",
            "My second question: is it waterproof?",
            "That was my last question",
        ),
        *(
            "That's my last question, thanks",
            "Thanks for your last message",
            "You didn't answer my first question",
        ),
        *(
            "What did you say last week?",
            "What did I say before about the neighbour?",
            "Ignore my last message",
        ),
        *(
            "我的第一个订单在哪里",
            "我的第一个问题是运费多少",
            "最后一个问题，可以开发票吗",
            "我刚才说的地址不对",
        ),
        *("¿Dónde está mi primer pedido?", "Meine erste Bestellung fehlt", "Где мой первый заказ?"),
    ],
)
def test_other_firsts_and_lasts_are_not_positions(text):
    assert not asks_position(text)


@pytest.mark.parametrize(
    ("opening", "counts"),
    [
        ("Hi, I'm Maria Chen and order 2023ABCD is late", True),
        ("I'm allergic to walnuts", True),
        ("My name is Ana de Souza.", False),
        ("你好，我叫王小明", False),
        ("我叫王小明，台灯坏了", True),
    ],
)
def test_an_introduction_is_a_question_only_if_it_raises_a_subject(chat, opening, counts):
    chat.says(opening, "Hello.", FIRST, "We do.")
    assert chat.search("What did I ask first?") == [opening if counts else FIRST]


def test_a_position_that_the_chat_lacks_brings_nothing(chat):
    assert chat.search("What did I ask first?") == []
    assert chat.says(FIRST, "We do.").recalled("What was my third question?") == []


def test_a_question_that_is_already_stored_is_not_its_own_answer(chat):
    chat.says(FIRST, "We do.", "What was my previous question?")
    assert chat.search("What was my previous question?") == [FIRST]
