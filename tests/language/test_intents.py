"""Each cue against sentences in every language, so one language's cues cannot misfire on another's."""

import pytest

from deskwren.language.intents import asks_for_person, has_cue, is_small_talk, sentence_with


def each(block):
    return pytest.mark.parametrize(
        "text", [one for line in block.strip().splitlines() for one in line.strip().split("|")]
    )


@each("""
    I don't want a bot, get me a human|can I talk to a real person?|HUMAN!!!|agent please|Useless. Operator.
    I don't want to wait, let me speak to someone|I spoke to an agent yesterday and I need a manager
    why can't I talk to a human|put me through to your supervisor|I’d like a person
    need a human pls|I need a manager to look at this|I want an agent right now
    get me someone real|Can someone from your team call me?|I want to talk to customer care
    转人工|我不要机器人，我要人工|有真人吗|我想跟客服聊|帮我找一下你们经理
    quiero hablar con una persona|no quiero un bot, pásame con un agente|asesor por favor
    quero falar com um atendente|não quero robô, chama uma pessoa|atendente
    Ich möchte mit einem Menschen sprechen|kein Bot, ich will einen Mitarbeiter|Mitarbeiter bitte
    je veux parler à quelqu'un|pas de robot, passez-moi un conseiller|un humain svp
    позовите оператора|не хочу бота, нужен живой человек|соедините меня с менеджером|оператор
""")
def test_asking_for_a_person(text):
    assert asks_for_person(text)


@each("""
    are you a human?|the delivery person was rude|I spoke to an agent yesterday|I don't need a person
    am I talking to a real person?|no need to transfer me to an agent|I need to talk to my manager first
    I need a manager gift|我要客服电话|quiero una persona mayor en la foto|нужен менеджер паролей
    do I need a person to sign for it?|I want a human hair wig|can I speak to the delivery person
    I don't want to talk to a human|I was talking to someone about it|can I transfer the voucher to someone
    I don't think I need a human|I'll speak to someone at the bank|Thanks, staff!
    I got to speak to an agent yesterday|can you call the person who receives it
    你是真人吗|不用转人工|我昨天找过客服|我要人工智能的书|人工客服说已经退款了
    ¿eres una persona?|no necesito hablar con un agente|ayer hablé con un agente|es para una persona
    você é humano?|não preciso falar com atendente|falei com um atendente ontem
    Bist du ein Mensch?|Ich brauche keinen Mitarbeiter|Ich habe mit einem Mitarbeiter gesprochen
    ich will nicht mit einem Menschen sprechen|Ein Zelt für eine Person
    vous êtes un humain ?|pas besoin d'un conseiller|j'ai parlé à un conseiller hier|personne n'est venu
    вы человек?|мне не нужен оператор|я вчера говорил с оператором|палатка на одного человека
""")
def test_only_mentioning_a_person(text):
    assert not asks_for_person(text)


@each("""
    I'll check with the warehouse and get back to you.|A colleague will reply shortly.
    I can't see that, but our team will contact you.|I've passed this on to our team.
    We will ask the carrier and let you know.
    我会核实后回复您。|已为您转接人工。|同事稍后会跟进。
    Lo consultaré y le avisaré.|Un compañero se pondrá en contacto con usted.
    Vou verificar e te retorno.|Nossa equipe entrará em contato.
    Ich kläre das und wir melden uns.|Ein Kollege wird das prüfen.|Ich leite das an unser Team weiter.
    Je me renseigne et je reviens vers vous.|Un conseiller vous recontactera.
    Я уточню и напишу вам.|Менеджер свяжется с вами.|Передаю вопрос специалисту.
""")
def test_a_promise(text):
    assert sentence_with("promise", text)


@each("""
    Let me look.|Would you like me to ask a colleague?|If you like, I'll ask our team.|I can ask a colleague.
    The courier will call you.|You will get back the full price.|We'll email you when it ships.
    需要我为您转人工吗？|快递员会联系您。|您可以联系人工客服。|我看一下。
    Si lo desea, le paso con un agente.|El repartidor le llamará.|Déjeme ver.
    Se quiser, vou chamar um atendente.|O entregador entrará em contato.|Deixe-me ver.
    Soll ich einen Kollegen fragen?|Der Zusteller wird sich melden.|Ich sehe nach.
    Si vous voulez, je transmets à un collègue.|Le livreur vous contactera.|Voyons cela.
    Если хотите, я передам вопрос менеджеру.|Курьер свяжется с вами.|Сейчас посмотрю.
""")
def test_an_offer_or_a_look_is_no_promise(text):
    assert not sentence_with("promise", text)


def test_a_promise_comes_back_whole_and_as_written():
    promise = "Nous vous répondrons à ana@example.org pour les 12.50 €."
    assert sentence_with("promise", f"Désolé. {promise} Autre chose ?") == promise


@each("""
    Sorry, I don't have that information.|I can't help you with that.
    我暂时无法回答。|No tengo esa información.
    Não sei dizer.|Das weiß ich leider nicht.|Je n'ai pas cette information.|У меня нет такой информации.
""")
def test_admitting_to_no_answer(text):
    assert sentence_with("cannot_answer", text)


@each("""
    I don't know your name yet.|我不知道您的订单号。|No se puede devolver.|Ainda não sei seu nome.
    Das ist nicht auf Lager.|Je ne sais pas votre nom.|Я не знаю вашего имени.
""")
def test_lacking_a_fact_or_saying_no_is_an_answer(text):
    assert not sentence_with("cannot_answer", text)


ASKED = {
    "name": "what's my name|我叫什么|como me llamo|qual é o meu nome|"
    "wie heiße ich|quel est mon nom|как меня зовут",
    "order": "what is my order number|我的订单号是多少|cuál es mi número de pedido|"
    "qual o número do meu pedido|"
    "wie lautet meine Bestellnummer|quel est mon numéro de commande|какой номер моего заказа",
    "email": "which email do you have|我的邮箱是什么|cual es mi correo|qual meu email|welche E-Mail habt ihr|"
    "quelle est mon adresse mail|какая у меня почта",
    "phone": "what is my phone number|我的电话是多少|cual es mi telefono|qual meu celular|"
    "wie ist meine Handynummer|quel est mon téléphone|напомните мой телефон",
    "whose": "whose order is it|这是谁的订单|de quién es el pedido|"
    "de quem é o pedido|wem gehört die Bestellung|"
    "à qui est cette commande|чей это заказ",
    "everything": "what do you know about me|你记得什么|qué sabes de mí|o que você sabe sobre mim|"
    "was weißt du über mich|que savez-vous de moi|что вы обо мне знаете",
    "order_status": "where is my order?|status of order 1042?|我的快递到哪了|"
    "¿dónde está mi pedido?|cadê meu pedido?|"
    "wo bleibt mein Paket?|où en est ma commande ?|где мой заказ?",
}


@pytest.mark.parametrize(
    ("cue", "text"), [(cue, one) for cue, texts in ASKED.items() for one in texts.split("|")]
)
def test_a_question_has_its_own_cue_and_no_other(cue, text):
    assert has_cue("question", text)
    assert [one for one in ASKED if has_cue(one, text)] == [cue]


@each("""
    what is your email?|where can I order a lamp?
    which phone cases do you sell?|你们的邮箱是什么|你们用什么快递
    ¿cuál es su teléfono?|qual o email da loja?
    wie ist Ihre Telefonnummer?|quel est votre nom ?|где заказать лампу?
""")
def test_a_question_about_the_shop_asks_for_nothing_of_the_customers(text):
    assert [cue for cue in ASKED if has_cue(cue, text)] == []


@each("""
    Thank you so much!|ok thanks, bye|好的，谢谢您|muchas gracias por su ayuda|muito obrigada, tchau
    Vielen Dank für Ihre Hilfe|danke schön|merci beaucoup, bonne journée|спасибо большое
""")
def test_thanks_are_small_talk(text):
    assert is_small_talk(text)
    assert has_cue("thanks", text)


@each("hi there|👍|你好|buenos días|oi, tudo bem?|Guten Tag|bonjour|добрый день")
def test_a_greeting_is_small_talk_without_thanks(text):
    assert is_small_talk(text)
    assert not has_cue("thanks", text)


@each("""
    thanks, but it is broken|not good|help|1042|没收到|hola, no llegó|oi, não chegou|nicht gut|Hilfe
    merci mais non reçu|спасибо, а где заказ
""")
def test_anything_more_is_not_small_talk(text):
    assert not is_small_talk(text)


@pytest.mark.parametrize(
    ("cue", "text", "found"),
    [
        ("person", "Thanks, it was nice to talk to a real person", False),
        ("person", "Do I need a person at home for delivery?", False),
        ("promise", "You will hear from us soon.", True),
        ("promise", "I've escalated this.", True),
        ("promise", "I'll get back to you tomorrow, is that okay?", True),
    ],
)
def test_a_cue_is_read_with_the_rest_of_its_sentence(cue, text, found):
    assert bool(sentence_with(cue, text)) is found


@pytest.mark.parametrize(
    "text",
    [
        "do u ship to canada",
        "hi, can i pay cash",
        "is the mug dishwasher safe",
        "how much for the big one",
        "whens the next sale",
        "wieviel kostet der versand",
        "cuanto cuesta el envio",
        "est-ce que vous livrez en suisse",
        "quanto custa o frete",
        "есть ли самовывоз",
    ],
)
def test_a_question_needs_no_question_mark(text):
    assert has_cue("question", text)


@pytest.mark.parametrize(
    "text", ["when i opened it the lid was cracked", "do it today", "how lovely", "cuanto antes, por favor"]
)
def test_a_statement_that_starts_like_a_question(text):
    assert not has_cue("question", text)
