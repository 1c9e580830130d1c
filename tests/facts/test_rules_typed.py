"""Sentences as people type them, in every language. Written and labelled by a model.

A line is `message => values`. Messages before the last are parted by " | ", the agent's marked "A:".
A value is `kind:text`, with `-` before one that is disowned and `!` before one that corrects.
"""

import pytest

from deskwren.memory.facts.mention import Stance, key_of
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


@pytest.mark.parametrize(
    "line", [line for line in (NAMES + ORDERS + CONTACTS + CORRECTIONS).splitlines() if line]
)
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
