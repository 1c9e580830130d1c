"""Sentences as people type them, in every language. Written and labelled by a model.

A line is `message => values`. Messages before the last are parted by " | ", the agent's marked "A:".
A value is `kind:text`, with `-` before one that is disowned and `!` before one that corrects.
"""

import pytest

from deskwren.memory.facts.kinds import key_of
from deskwren.memory.facts.mention import Stance
from deskwren.memory.facts.rules import find_mentions
from deskwren_storage.records import Kind, Message, Role

MARKS = {Stance.STATES: "", Stance.DISOWNS: "-", Stance.CORRECTS: "!"}

NAMES = """
i'm maria chen => name:maria chen
hi im tom baker and my lamp broke => name:tom baker
my name is oluwaseun adeyemi, order 1042 => name:oluwaseun adeyemi; order:1042
my name is john smith order is late => name:john smith
My name is Ludwig van der Berg. => name:Ludwig van der Berg
I'm Jo Do you ship? => name:Jo
My name is Linh Do => name:Linh Do
My name is Sarah Young and I'm Vegan => name:Sarah Young
This is Fatima al-Rashid from Leeds => name:Fatima al-Rashid
Hi Sam, this is Thandiwe Moyo => name:Thandiwe Moyo
Maria Chen here, where is my lamp? => name:Maria Chen
Where is it?\\n\\nBest regards,\\nIlse Brandt => name:Ilse Brandt
Please refund it. Thanks,\\nOwen => name:Owen
Oyelaran Tiwa, o.tiwa@example.org => name:Oyelaran Tiwa; email:o.tiwa@example.org
My first name is Mei and my last name is Okada => name:Mei
ＭＹ ＮＡＭＥ ＩＳ ＡＮＡ => name:ANA
A: Your full name? | rutendo chikore => name:rutendo chikore
A: Your full name? | Rutendo chikore => name:Rutendo chikore
A: Your full name? | one sec | Rutendo Chikore => name:Rutendo Chikore
A: Your name and zip code? | Sure! It's Ivo Brandt, 30318. => name:Ivo Brandt
A: Your name and zip code? | Ivo Brandt 30318 => name:Ivo Brandt
A: Your name and zip code? | 30318, Ivo Brandt => name:Ivo Brandt
A: Your name or account ID? | Anika Das => name:Anika Das
A: Your name? | Ivo Brandt | Blue Jeans =>
A: Your name or account ID? | QWHZKDLPEM =>
A: Your name and username? | ibrandt77 =>
A: What is the name of the product? | Aurora Lamp =>
A: My name is Sam. How can I help? | Thanks, Sam =>
A: My name is Sam. May I have your name? | Hi Sam, it's Ivo Brandt => name:Ivo Brandt
A: Which brand? | Michael Kors =>
A: Your address and phone? | 12 Kennedy St, San Mateo =>
A: Your name? | I don't remember which I used =>
A: Your name? | hold on =>
A: Your name? | just looking around =>
I'm Vegan =>
I'm Canadian =>
I am Very Disappointed =>
I'm a nurse =>
i'm frank with you =>
I'm Lactose Intolerant =>
This is Unacceptable =>
Is this Sam? =>
my wife's name is Ana Ruiz =>
It's a gift for Ana Ruiz =>
my username is Ivo =>
my name is not on the parcel =>
me llamo josé de la cruz y mi pedido es 55012 => name:josé de la cruz; order:55012
Hola, soy María del Carmen López => name:María del Carmen López
soy juan pérez => name:juan pérez
Mi nombre es Íñigo Ortega y necesito ayuda => name:Íñigo Ortega
A: ¿Cuál es su nombre? | Xiomara Quispe => name:Xiomara Quispe
soy cliente =>
Soy Cliente Premium =>
soy de Madrid =>
soy la madre de Ana =>
Meu nome é João da Silva, pedido nº 88231 => name:João da Silva; order:88231
oi, sou a Ana Souza => name:Ana Souza
me chamo pedro dos santos => name:pedro dos santos
sou cliente há anos =>
Sou Brasileira =>
Ich heiße Jürgen von der Heide und habe eine Frage => name:Jürgen von der Heide
Hallo, ich bin Anna Müller => name:Anna Müller
mein name ist klaus weber => name:klaus weber
Hier ist Frau Özdemir => name:Özdemir
Mein Name ist Eva Roth Bestellnummer 77120 => name:Eva Roth; order:77120
Ich bin Kunde =>
Ich bin Elektriker =>
Ich bin Premium Kunde =>
Hier ist die Rechnung =>
Ich bin Ende Mai umgezogen =>
Je m'appelle Jean-Luc de Villiers => name:Jean-Luc de Villiers
bonjour je suis marie dupont => name:marie dupont
Moi c'est Élodie => name:Élodie
Je m’appelle Marie DUPONT, commande n°55012 => name:Marie DUPONT; order:55012
je suis déçue =>
Je suis Française =>
je suis à Paris =>
Меня зовут Иван Петров, заказ №55012 => name:Иван Петров; order:55012
меня зовут ольга => name:ольга
Здравствуйте, я Анна Смирнова => name:Анна Смирнова
A: Как вас зовут? | Гульнара Ахметова => name:Гульнара Ахметова
я клиент =>
Я Вам писала вчера =>
Это Ужас =>
我是高兴 =>
我叫张伟电话13800138000 => name:张伟; phone:13800138000
收件人：林晓，13800138000 => name:林晓; phone:13800138000
何雨桐浙江省杭州市西湖区文三路8号13800138000 => name:何雨桐; phone:13800138000
"""

ORDERS = """
orders 1042, 1043 and 1044 => order:1042; order:1043; order:1044
orders 1042 1043 => order:1042; order:1043
order #W5520913 and W5520914 => order:W5520913; order:W5520914
order 1042 and 300 dollars => order:1042
order 55012, 30318 is my zip => order:55012
order 7730 1188 is late => order:7730 1188
order AB 1234 => order:AB 1234
order 1042 20 days ago => order:1042
ORDER 1042 NEVER CAME => order:1042
order1042 => order:1042
order 112-4455667-1234567 => order:112-4455667-1234567
My order is late, the number is 1042 => order:1042
order iphone15 =>
I want to order 250 mugs =>
items #4471902256 and #4471902257 =>
tracking number 1Z999AA10123456784 =>
the tracking number for my order is 9400111899 =>
my order was $120 =>
my order of 12/03/2026 =>
my sister's order 40917 came fast =>
A: Your order number? | one sec | 7730 1188 => order:7730 1188
A: Your order number? | one sec | A: Take your time. | 77301188 => order:77301188
A: Your order number? | no idea | A: How much did you pay? | 120 =>
A: Your order number? | I only have the tracking number 9400111899 =>
A: Your account ID and order ID? | KX7PQ2M9ZA, 5512098834 => order:5512098834
A: Your order number and zip code? | 77301188, 30318 => order:77301188
A: Your account ID? | 5512098834 =>
A: I see order #W5520913. | The other is W7781002 => order:W7781002
mis pedidos 1042 y 1043 => order:1042; order:1043
el número de pedido es ES-55012 => order:ES-55012
mi pedido de 150 euros =>
A: Qual é o número do pedido? | é 88231 => order:88231
Meine Bestellnummer lautet 302-118 => order:302-118
Bestellung Nr. 77120, PLZ 10115 => order:77120
Meine Bestellung vom 12.03.2026 =>
Kundennummer 884120 =>
mon numéro de commande est le 55012 => order:55012
je ne trouve pas la commande 55012 => order:55012
номер заказа 55012, индекс 101000 => order:55012
заказ на 5000 рублей =>
订单1042、1043都没到 => order:1042; order:1043
是不是订单1042 => order:1042
订单号13800138000 => order:13800138000
"""

CONTACTS = """
call me on +44 7700 900123 => phone:+44 7700 900123
(015) 555-0132 => phone:(015) 555-0132
my number is 415 555 0132 => phone:415 555 0132
phone 4155550132 30318 => phone:4155550132
order 1042, 415-555-0132 => order:1042; phone:415-555-0132
A: Your phone number? | 4155550132 => phone:4155550132
A: Your zip code and phone? | 30318 415-555-0132 => phone:415-555-0132
A: Your phone and order number? | 415-555-0132, 77301188 => phone:415-555-0132; order:77301188
I called 800-555-0100 twice =>
my wife's phone is 415-555-0132 =>
my card is 4111 1111 1111 1111 =>
mi teléfono es 612 34 56 78 => phone:612 34 56 78
meu celular é (11) 91234-5678 => phone:(11) 91234-5678
Meine Handynummer ist 0151/12345678 => phone:0151/12345678
Tel.: +49 (0)30 123456 => phone:+49 (0)30 123456
mon numéro est le 06 12 34 56 78 => phone:06 12 34 56 78
мой телефон 8 (916) 123-45-67 => phone:8 (916) 123-45-67
телефон курьера +7 916 123-45-67 =>
手机１３８ ００１３ ８０００ => phone:138 0013 8000
辽宁省铁岭市红旗路62-213800138000 => phone:13800138000
I wrote to team@example.com last week =>
is support@example.com right? =>
my sister's email is eva@example.org =>
my email is support@example.org => email:support@example.org
my email is kai @ example.org => email:kai@example.org
my email is kai@example. org => email:kai@example.org
meet me @ home. thanks =>
"""

CORRECTIONS = """
not 1042, it's 1043 => -order:1042; order:1043
order 1042 | sorry, it's 1043 not 1042 => order:1043; -order:1042
order 1042 | Sorry, I meant 1043 => !order:1043
order 1042 | oops, 1043 => !order:1043
order 1042 | *1043 => !order:1043
order 1042 | wrong number, it's 1043 => !order:1043
order 1042 | Sorry, the order number is 1043 => !order:1043
order 1042 | 1042 was wrong, it's 1043 => -order:1042; order:1043
order 1042 | That's not my order, mine is 1043 => !order:1043
order 1042 | That's not my order => -order:
That's not my order, 40917 was my sister's => -order:40917
order 40917 isn't mine => -order:40917
order 1042 | Sorry, what about order 1043? => order:1043
order 1042 | Actually, order 1043 is late too => order:1043
order 1042 | I meant to ask about order 1043 => order:1043
order 1042 was wrong, I got a red one => order:1042
I have not received order 1042 => order:1042
my zip is 30318 | sorry, I meant 30319 =>
the price is not 1200, it's 1500 =>
phone 4155550132 | sorry, I meant 4155550133 => phone:4155550133
It's kai@exmaple.org | sorry, kai@example.org => email:kai@example.org
use kai@example.org, not kai@exmaple.org => email:kai@example.org; -email:kai@exmaple.org
I'm Ana | sorry, it's Anna, not Ana => name:Anna
my name is not Ana, it's Anna => name:Anna
I'm Jon Reed | sorry, I meant John Reed => name:John Reed
pedido 1042 | no es 1042, es 1043 => -order:1042; order:1043
pedido 1042 | perdón, quise decir 1043 => !order:1043
el pedido 40917 es de mi hermana => -order:40917
pedido 1042 | não é 1042, é 1043 => -order:1042; order:1043
o problema está no pedido 1042 => order:1042
Bestellung 1042 | nicht 1042, sondern 1043 => -order:1042; order:1043
commande 1042 | pardon, je voulais dire 1043 => !order:1043
commande 1042 | ce n'est pas 1042 mais 1043 => -order:1042; order:1043
заказ 1042 | не 1042, а 1043 => -order:1042; order:1043
заказ 1042 | ой, ошибся, 1043 => !order:1043
订单1042 | 不是1042，是1043 => -order:1042; order:1043
订单1042 | 不好意思打错了，是1043 => !order:1043
订单号不是1042是1043 => -order:1042; order:1043
订单40917是我姐姐的 => -order:40917
"""

MIXED = """
Hi! My name is Vera Li, and my user ID is vera_li_77. => name:Vera Li
My user id is ivo_b_3668 and my reservation ID is QX4T7B. =>
A: Could you provide your user ID and reservation ID? | Sure, it's ivo_b_3668 and QX4T7B. =>
A: Please provide your full name and date of birth. | John Smith, 1985-06-15 => name:John Smith
A: Please give your name and zip code. | Sure, Ilse Brandt here, zip code 30318. => name:Ilse Brandt
A: Please give your name and zip code. | I'd rather not. Just cancel it. =>
A: Please give your name and zip code. | Apologies, one moment. =>
A: Please give your name and zip code. | Understood. Owen Roth, 30318 => name:Owen Roth
A: Please give your name and zip code. | Gotcha, Tendai Ito => name:Tendai Ito
Hi, I'm Ivo Serra from San Antonio, zip 78701 => name:Ivo Serra
Please change it to 101 Highway, New York, New York, 10001. =>
A: Which order ID and which address? | San Jose, CA 95112 =>
A: Which order ID is it? | Water Bottle, the blue one =>
A: Please confirm the order ID and the item. | Desk Lamp, item 4471902256 =>
Use gift_card_5501234 for order #W1234567 => order:W1234567
Refund to my Mastercard ending in 2478 =>
The order IDs are #W1234567 and #W7654321. => order:W1234567; order:W7654321
I want to return the lamp (Item ID: 4471902256) from order W1234567 => order:W1234567
The passenger is Eva Roth, born 1990-04-05. =>
I'm flying on LH1360 from JFK =>
I'm Gold =>
I am Platinum status =>
I'm Interested in the lamp =>
I'm Not happy =>
Hello, I am Looking for boots =>
This is Amazon all over again =>
I'm Dutch =>
I'm Autistic =>
I'm Exhausted =>
I'm Heartbroken =>
I'm Stumped =>
I'm Sam's mother =>
I am OK with that =>
it's Maria =>
This is Maria's order =>
I spoke to Kevin Hart yesterday =>
Your colleague said "my name is Kevin" =>
Thanks Maria =>
Hi Maria, where is my parcel =>
Call me back =>
call me tomorrow at 5 =>
my name is hope => name:hope
my name is Will and I need help => name:Will
My name is Rich Green => name:Rich Green
My name is Happy Singh => name:Happy Singh
my name is maria i want a refund => name:maria
my name is anna kowalska can you help => name:anna kowalska
name: jo march, phone: 07700900123 => name:jo march; phone:07700900123
mynameis Ana =>
My name is Nguyễn Văn An => name:Nguyễn Văn An
My name is Mohammed bin Salman Al Farsi => name:Mohammed bin Salman Al Farsi
my name is jan van der meer => name:jan van der meer
My name is Martin Luther King Jr. and hi => name:Martin Luther King Jr
Actually my name is spelled Katharine => name:Katharine
my name was misspelled =>
my name appears twice =>
my name isn't showing =>
my name shows wrong =>
my name is missing from the label =>
my name is printed upside down =>
Name tags are they available? =>
Name brand only please =>
A: What name would you like embroidered? | Fluffy =>
order number 2023 ABCD => order:2023 ABCD
order no 12 34 56 => order:12 34 56
my order is 2023abcd => order:2023abcd
Order: ORD-2026-00123 => order:ORD-2026-00123
ORD-2026-00123 hasn't arrived => order:ORD-2026-00123
order 2026/00123 => order:2026/00123
I placed an order 3 weeks ago =>
I placed an order 100% sure =>
you're #1 =>
color #FF0000 =>
ticket #55012 =>
my order total was 1500 =>
order ref is A12 => order:A12
order #42 => order:42
A: Order number please | 1042 and 1043 => order:1042; order:1043
A: Order number please | I paid 1500 =>
A: Order number please | +1 415 555 0132 => phone:+1 415 555 0132
A: What's your email? | ana@example.org or 415-555-0132 => email:ana@example.org; phone:415-555-0132
you can reach me at 020 7946 0958 after 5 => phone:020 7946 0958
my new number is 07700900123 => phone:07700900123
whatsapp +919876543210 => phone:+919876543210
my phone 13 pro is broken =>
your number 415-555-0132 is busy =>
it's b@x.example now, it used to be a@x.example => email:b@x.example; email:a@x.example; -email:a@x.example
send the gift to my friend at eva@example.org =>
please cc my boss eva@example.org =>
my email is not working, it's a@example.org => email:a@example.org
Soy Diabético =>
soy yo otra vez =>
Mi hermana se llama Lucía =>
A: ¿Me indica su número de pedido? | un momento | 7730 1188 => order:7730 1188
A: ¿Su nombre, por favor? | no quiero darlo =>
mi número es 612345678 => phone:612345678
Sou Médica =>
Aqui é o Rafael, meu pedido é 99120 => name:Rafael; order:99120
meu nome está errado =>
meu CPF é 123.456.789-09 =>
CEP 01310-100 =>
Ich bin Herr Schmidt => name:Schmidt
Ich bin Deutscher Staatsbürger =>
ich bin sehr enttäuscht =>
Mein Name ist falsch geschrieben =>
Mein Name steht nicht drauf =>
Meine Bestellung mit der Nummer 77120 fehlt => order:77120
Sie erreichen mich unter 030 1234567 => phone:030 1234567
Viele Grüße\\nHans Meier => name:Hans Meier
A: Wie ist Ihr Name? | Keine Ahnung =>
Mon nom est mal écrit =>
Je suis Madame Leroy => name:Leroy
Je suis Infirmière =>
Bonjour, c'est Marie Dupont => name:Marie Dupont
C'est Inadmissible =>
ma commande de 150 € =>
ma commande du 12 mars 2026 =>
Это Иван, заказ 55012 => name:Иван; order:55012
я иван петров => name:иван петров
Я Ваш Постоянный Клиент =>
заказ от 12.03.2026 =>
мой заказ не 1042 а 1043 => -order:1042; order:1043
我叫王芳我的订单号是2023ABCD => name:王芳; order:2023ABCD
我是李明，电话138-0013-8000 => name:李明; phone:138-0013-8000
我叫司马懿 => name:司马懿
我叫张三 => name:张三
我是张三 => name:张三
我是李四，订单1042 => name:李四; order:1042
我叫李明不是李鸣 => name:李明
我的邮箱改成new@example.cn了 => email:new@example.cn
我姓王 =>
A: 请问您的订单号是多少？ | 稍等 | 2023 0912 8876 => order:2023 0912 8876
The order number for the lamp that I bought is 77301188 => order:77301188
I lost the order number but my phone is 4155550132 => phone:4155550132
It should be 12 Elm Road, not 120. Can you fix my order? =>
A: Your order number? | I live at 12 Elm Street in Macon, 30318 =>
Ivo Brandt is the name on the account => name:Ivo Brandt
A: Let me look. | Laura Brandt => name:Laura Brandt
A: Tell me the brand you want | Michael Kors =>
A: What was the name of your first pet? | Biscuit =>
order 42 is late => order:42
Can you look me up by my name, Ivo Brandt? => name:Ivo Brandt
"""

LINES = [line for line in (NAMES + ORDERS + CONTACTS + CORRECTIONS + MIXED).splitlines() if line]


@pytest.mark.parametrize("line", LINES)
def test_a_typed_message_gives_its_values_and_no_others(line):
    chat, _, expected = line.replace("\\n", "\n").partition(" =>")
    *earlier, last = [
        Message(Role.AGENT if text.startswith("A: ") else Role.CUSTOMER, text.removeprefix("A: "))
        for text in chat.split(" | ")
    ]
    found = [f"{MARKS[each.stance]}{each.kind}:{each.value}" for each in find_mentions(last.text, earlier)]
    assert "; ".join(found) == expected.strip()


@pytest.mark.parametrize(
    "spellings",
    [
        ("+1 (415) 555-0132", "415.555.0132", "1-415-555-0132"),
        ("+86 138 0013 8000", "13800138000", "008613800138000", "8613800138000"),
        ("+49 (0)30 123456", "030/123456", "+4930123456"),
        ("+33 6 12 34 56 78", "06.12.34.56.78"),
        ("+7 916 123-45-67", "8 (916) 123-45-67", "9161234567"),
        ("+55 21 91234-5678", "(21) 91234-5678"),
    ],
)
def test_spellings_of_a_phone_share_a_key(spellings):
    assert len({key_of(Kind.PHONE, phone) for phone in spellings}) == 1


def test_phones_that_differ_in_the_area_code_do_not():
    assert key_of(Kind.PHONE, "415 555 0132") != key_of(Kind.PHONE, "515 555 0132")
