"""Chats in which a weak cue could give a false fact or replace a true one. Written and labelled by a model.

A line is `messages => current facts`. Messages are parted by " | ", the agent's marked "A:".
"""

import pytest

from deskwren import Kind, Memory
from deskwren.memory.facts.kinds import key_of
from deskwren.memory.facts.proposals import Proposal
from deskwren.memory.facts.verification import accept
from deskwren_storage.records import Rank
from deskwren_storage.repositories.memory.facts import Origin, Removal, Statement
from tests.harness import deskwren

RANKS = r"""
My name is Ida Berg | I'm Glum => name:Ida Berg
My name is Ida Berg | I'm Cabin Crew => name:Ida Berg
My name is Ida Berg | Where is it?\nRegards,\nAccounts Payable => name:Ida Berg
My name is Ida Berg | A: Is Ida Berg the name on the order? | Yes, sir. => name:Ida Berg
My name is Ida Berg | A: And the name on the card? | Nordic Trading => name:Ida Berg
I'm Rutendo Moyo. | A: Thanks, [PERSON_NAME]. Is that a desk phone? | Yes, Captain. => name:Rutendo Moyo
I'm Rutendo Chikore | I'm Glum => name:Rutendo Chikore
A: Is that the name on the order? | Yes, chief =>
A: Your name? | Rutendo | I'm Glum => name:Rutendo
A: Your name? | I'm Rutendo | A: Thanks. | I'm Glum => name:Rutendo
I'm Glum | A: Your name? | Rutendo => name:Rutendo
A: Your name? | Ida Berg | My name is Ida Borg => name:Ida Borg
My name is Ida Berg | sorry, it's Ida Borg => name:Ida Borg
My name is Ida Berg | sorry, I'm Rutendo Chikore => name:Rutendo Chikore
My name is Ida Berg | A: Is Ida Berg the name on the order? | No, Ida Borg => name:Ida Borg
My name is Ida Berg | I got married | A: What is your new name? | Ida Lund => name:Ida Lund
My name is Maria | A: Your full name? | Maria Chen => name:Maria Chen
My name is Maria | A: Your full name? | Maria Chen | I'm Glum => name:Maria Chen
My name is Maria Chen | Any news?\nRegards, Maria => name:Maria Chen
my email is a@example.org | A: What is your new email? | b@example.org => email:b@example.org
my email is a@example.org | A: It bounces. Another email? | b@example.org => email:b@example.org
my phone is 415-555-0132 | A: Your phone? | 4155550199 => phone:4155550199
"""

OTHER_PEOPLE = r"""
my phone is 415-555-0132 | It's a gift, ship it to Grace Reed, phone +1 303 555 0177 => phone:415-555-0132
It's a gift, ship it to Grace Reed, phone +1 303 555 0177 =>
my phone is 415-555-0132 | Please deliver to Oyelaran Tiwa, 4 Elm Rd, tel 303-555-0177 => phone:415-555-0132
my phone is 415-555-0132 | It's for my sister | phone 303-555-0177 => phone:415-555-0132
my phone is 415-555-0132 | A: What is the recipient's phone? | 303-555-0177 => phone:415-555-0132
my email is a@example.org | My brother will collect it. Email: tom@example.org => email:a@example.org
my email is a@example.org | A: Which email did it come from? | post@example.net => email:a@example.org
My name is Ida Berg | It's a gift. Name: Grace Reed => name:Ida Berg
My name is Ida Berg | A: And your brother's full name? | Tom Berg => name:Ida Berg
My name is Ida Berg | It's a gift, put it under the name Grace Reed => name:Ida Berg
my phone is 415-555-0132 | It's a gift for Grace Reed, but call me on 415-555-0199 => phone:415-555-0199
my email is a@example.org | My wife set up a new email, b@example.org => email:b@example.org
It's a gift for my wife. Order 1042, email a@example.org => order:1042; email:a@example.org
It's a gift for Grace Reed. My name is Ida Berg, phone 415-555-0132 => name:Ida Berg; phone:415-555-0132
Meine Handynummer ist 0151 2345678 | Ein Geschenk, bitte an Uta Roth, Tel. 0171 7654321 => phone:0151 2345678
mi teléfono es 612 34 56 78 | Es un regalo para Lucía Vega, teléfono 699 11 22 33 => phone:612 34 56 78
mon numéro est le 06 12 34 56 78 | Un cadeau à Léa Petit, tél 06 99 88 77 66 => phone:06 12 34 56 78
meu celular é (11) 91234-5678 | É presente para minha mãe, telefone (21) 99876-5432 => phone:(11) 91234-5678
мой телефон +7 916 123-45-67 | Это подарок, отправьте Анне, телефон +7 903 765-43-21 => phone:+7 916 123-45-67
我叫李明，电话13800138000 | 这是礼物，收件人：林晓，13900139000 => name:李明; phone:13800138000
"""

GERMAN = r"""
Die Bestellung läuft auf den Namen Monika Seidel => name:Monika Seidel
A: Auf welchen Namen? | Das läuft unter Sandra Köhler => name:Sandra Köhler
A: Your name? | It should be under Maria Chen. => name:Maria Chen
A: Ihr Name? | Ich habe schon mit Anna Berg gesprochen =>
A: Ihr Name? | Fragen Sie meine Schwester Anna Berg =>
Ich suche Bücher von Thomas Mann =>
A: Darf ich fragen, wie Sie heißen? | Dörte Jansen => name:Dörte Jansen
Hallo, Schuster mein Name. Ich warte noch => name:Schuster
Hallo, Neuling hier. =>
Fehlt mein Name? =>
Hallo, Jana hier :) => name:Jana
Servus, bin der Sven => name:Sven
Bin der Meinung, dass das falsch ist =>
Danke schonmal, Sabrina Vogt => name:Sabrina Vogt
Vielen Dank im Voraus =>
Danke im Voraus! =>
Im Voraus besten Dank =>
Im Anhang =>
Fehler im Kundenportal =>
Das Buch ist nicht im Thalia Konto =>
Es steht so im Max Planck Handbuch, aber das stimmt nicht =>
Das Gerät startet nicht | im Flugmodus =>
Ich bin Kunde bei Ihnen =>
Ich bin Prime Abonnentin. =>
Ich bin Diplom Ingenieur und kenne mich aus =>
Ich bin Anfang Mai umgezogen =>
Hier ist die Fehlermeldung =>
Hier ist der Neue Link =>
Gleiches Problem hier =>
Kein Empfang hier =>
Es geht um meinen LG Fernseher =>
A: Welches Gerät haben Sie? | LG Fernseher =>
Mit freundlichen Grüßen =>
Viele Grüße aus Bremen =>
Viele Grüße und Danke =>
Gruß zurück =>
Danke\nSchönen Abend =>
Vielen Dank. Frohe Ostern =>
Danke | Schönes Wochenende =>
Danke, Frau Schmidt =>
Vielen Dank Julia =>
Hallo Herr Weber, mein Paket fehlt =>
Der Name stimmt nicht =>
Name und Adresse sind richtig =>
Das Buch ist von:\nThomas Mann =>
A: Mein Name ist Jonas, wie kann ich Ihnen helfen? | Akku Defekt =>
A: Mein Name ist Jonas, wie kann ich Ihnen helfen? | Hallo Jonas =>
A: Wie lautet der Name des Buches? | Stille Wasser =>
A: Wie ist Ihr Name? | Einen Moment bitte =>
A: Wie ist Ihr Name? | Guten Tag Frau Roth =>
A: Wie ist Ihr Name? | Kleinen Augenblick =>
A: Wie ist Ihr Name? | Weiß ich nicht =>
A: Could you confirm your full name? | Natürlich =>
A: Could you confirm your full name? | Vielen Dank =>
A: Could you confirm your full name? | Ja gerne, Wiltrud Oberländer => name:Wiltrud Oberländer
A: Could you confirm your full name? | Sehr gerne. | Anna Weiß => name:Anna Weiß
A: Bitte nennen Sie Ihren Namen und Ihre Adresse. | Hiltrud Groß, Lindenweg 4, 50667 Köln => name:Hiltrud Groß
A: Auf welchen Namen läuft die Bestellung? | Özlem Yıldız => name:Özlem Yıldız
A: Mit wem spreche ich? | Frau Dr. Kowalczyk => name:Kowalczyk
A: Ihr Vor- und Nachname? | jens lehmann => name:jens lehmann
A: Ihr Name und Ihre Adresse bitte | Hauptstraße 5, 61348 Bad Homburg =>
A: Ihr Name und Ihre Adresse bitte | Berliner Str. 5, Köln, Eva Roth => name:Eva Roth
A: Wie ist Ihr Name? | Der Ladevorgang bricht ab =>
Ja bitte | Adobe Digital Editions =>
Dankeschön | Auf Wiedersehen =>
Mit freundlichen Grüßen Ihr Tolino Team =>
Mein Name ist gleich geblieben =>
Guten Tag, Waltraut Zänker mein Name, ich habe eine Frage => name:Waltraut Zänker
Hallo, hier Waltraut Zänker => name:Waltraut Zänker
Die Bestellung läuft auf Waltraut Zänker => name:Waltraut Zänker
Danke im Voraus, Waltraut Zänker => name:Waltraut Zänker
Mit freundlichen Grüßen Ihre Waltraut Zänker => name:Waltraut Zänker
Mein Name ist Eva Roth | Vielen Dank im Voraus => name:Eva Roth
Hallo mein Name ist Eva Roth Vielen Dank => name:Eva Roth
Guten Tag, mein Name ist Hans-Jürgen Freitag und ich habe ein Problem => name:Hans-Jürgen Freitag
Mein Name: Roswitha zur Mühlen => name:Roswitha zur Mühlen
Hallo, hier ist Sabine Kunz. => name:Sabine Kunz
Hallo, hier ist Tjark Onken. => name:Tjark Onken
Guten Tag, Sabine Kunz hier. => name:Sabine Kunz
hi ich bin die lena => name:lena
Wo bleibt es?\nMit freundlichen Grüßen\nDr. Tjark Onken => name:Tjark Onken
Wo bleibt es? Mit freundlichen Grüßen, Wiltrud Hartung => name:Wiltrud Hartung
Wo bleibt es?\n\nMfG\nT. Onken\nLindenweg 4\n50667 Köln => name:T. Onken
Wo bleibt es? MfG Onken => name:Onken
Wo bleibt es? LG Tjark => name:Tjark
wo bleibt das paket lg anna => name:anna
LG Sabine => name:Sabine
Danke und Gruß Tjark Onken => name:Tjark Onken
Gruß, Familie Onken => name:Onken
Liebe Grüße 😊 Wiebke => name:Wiebke
Schöne Grüße aus Bremen\nTjark Onken => name:Tjark Onken
Viele Grüße\nEva Roth\n\nVon meinem iPhone gesendet => name:Eva Roth
Vielen Dank im Voraus\nTjark Onken => name:Tjark Onken
Bitte prüfen Sie das. Vielen Dank im Voraus. Eva Roth => name:Eva Roth
Mit freundlichen Grüßen | Tjark Onken => name:Tjark Onken
Vielen Dank im Voraus. | Tjark Onken => name:Tjark Onken
"""

OTHER_LANGUAGES = r"""
hi im Thandiwe and my lamp broke => name:Thandiwe
im maria chen => name:maria chen
Do you have soy Wax candles? =>
Thanks in advance\nOwen => name:Owen
It came broken. Please help.\n\nLaura Brandt => name:Laura Brandt
Посылка не пришла =>
Меня зовут Ольга | Курьер не позвонил => name:Ольга
Меня зовут не Ольга, а Алла => name:Алла
Деньги не вернули. С уважением, Наталья Белова => name:Наталья Белова
С уважением,\nСмирнова Гульнара Петровна => name:Смирнова Гульнара Петровна
Жду ответа. С уважением Кузнецова => name:Кузнецова
Жду ответа. С ув., Иван => name:Иван
Заранее спасибо, Наталья Белова => name:Наталья Белова
С уважением к Вам =>
Я Вашого листа ще не отримала =>
A: Как вас зовут? | Да, конечно =>
Le colis n'est pas arrivé. Bien cordialement,\nMaëlle Le Goff => name:Maëlle Le Goff
Marie Dupont à l'appareil => name:Marie Dupont
Bon Cadeau à échanger =>
A: Quel est le nom de votre produit ? | Lampe Aurore =>
A: C'est bien votre nom ? | Oui, monsieur =>
A: Qual é o nome do seu produto? | Lâmpada Aurora =>
Não chegou. Att, Thaís Nogueira => name:Thaís Nogueira
Jag vet inte om det är sant att Tom =>
No ha llegado. Un saludo, Ximena Quispe => name:Ximena Quispe
Saludos desde Rosario =>
A: ¿Es ese su nombre? | Sí, señor =>
Müşteri kaydında soy Adım yanlış yazılmış görünüyor, lütfen düzeltir misiniz =>
メールはkai@example.jpです => email:kai@example.jp
メールアドレスkai@example.jpまで => email:kai@example.jp
이메일은kai@example.kr입니다 => email:kai@example.kr
อีเมลkai@example.co.thครับ => email:kai@example.co.th
"""


LINES = [line for line in (RANKS + OTHER_PEOPLE + GERMAN + OTHER_LANGUAGES).splitlines() if line]


@pytest.fixture
def memory(database_url):
    with Memory.open(database_url, chat="42") as opened:
        yield opened


def say(memory, chat):
    for text in chat.replace(r"\n", "\n").split(" | "):
        memory.add_message("agent" if text.startswith("A: ") else "customer", text.removeprefix("A: "))


def current(memory):
    return "; ".join(f"{fact.kind}:{fact.value}" for fact in memory.facts() if fact.current)


@pytest.mark.parametrize("line", LINES)
def test_a_chat_leaves_these_facts_current(line, memory):
    chat, _, expected = line.partition(" =>")
    say(memory, chat)
    assert current(memory) == expected.strip()


def test_many_guesses_do_not_push_a_stated_name_out_of_a_turn(memory):
    say(memory, " | ".join(["My name is Ida Berg", *(f"I'm Gl{letter}m" for letter in "abcdefghijkl")]))
    assert len(memory.facts()) == 13
    assert list(memory.load_memory_variables({})["entities"]) == ["Ida Berg"]


def test_an_answer_but_no_guess_takes_the_place_of_a_removed_name(memory, store):
    say(memory, "My name is Ida Berg")
    with store.writing() as tx:
        tx.facts.remove("42", Removal(Kind.NAME, "ida berg", tx.now))
    say(memory, "I'm Glum")
    assert current(memory) == ""
    say(memory, "A: Your name? | Ida Lund")
    assert current(memory) == "name:Ida Lund"


BROTHER = [Proposal(Kind.NAME, "Tom Berg"), Proposal(Kind.EMAIL, "tom@example.org")]


@pytest.mark.parametrize(
    "own", ["My name is Ida Berg, ida@example.org", "ida@example.org\nRegards, Ida Berg"]
)
def test_a_proposal_supersedes_nothing_that_the_customer_gave(memory, store, own):
    say(memory, f"{own} | Tom Berg will collect it, his email is tom@example.org")
    before = current(memory)
    with store.writing() as tx:
        accept(tx, "42", BROTHER)
    assert current(memory) == before
    assert "name:Ida Berg" in before


def test_a_proposal_fills_a_gap_unless_it_is_plainly_someone_elses(memory, store):
    say(memory, "Rutendo again. Ask my brother Tom Berg, his email is tom@example.org")
    with store.writing() as tx:
        accept(tx, "42", [Proposal(Kind.NAME, "Rutendo"), *BROTHER])
    assert current(memory) == "name:Rutendo"


def test_a_rebuild_clears_the_false_facts_that_were_stored_before_ranks(memory, store):
    false_facts = {
        "Vielen Dank im Voraus": (Kind.NAME, "Voraus", Origin.RULE),
        "Посылка не пришла": (Kind.NAME, "Посылка", Origin.RULE),
        "It's a gift, ship it to Grace Reed, phone +1 303 555 0177": (
            Kind.PHONE,
            "+1 303 555 0177",
            Origin.RULE,
        ),
        "Tom Berg may collect it": (Kind.NAME, "Tom Berg", Origin.MODEL),
        "My brother's email is tom@example.org": (Kind.EMAIL, "tom@example.org", Origin.MODEL),
        "I live at 12 Elm Road": (Kind.DETAIL, "12 Elm Road", Origin.MODEL),
    }
    say(memory, " | ".join(["My name is Ida Berg, ida@example.org, phone 415-555-0132", *false_facts]))
    with store.writing() as tx:
        for message in list(tx.messages.oldest_first("42"))[1:]:
            kind, value, origin = false_facts[message.text]
            # The migrations give the rules' older facts the highest rank, and make a model's a guess.
            rank = Rank.STATED if origin is Origin.RULE else Rank.GUESS
            tx.facts.state(
                "42",
                Statement(
                    kind, key_of(kind, value), value, message.text, message.place, 0, origin, rank=rank
                ),
            )
            tx.facts.remark_on("42", kind, key_of(kind, value), "noted by the model")
    assert "name:Посылка" in current(memory)

    deskwren("rebuild")
    assert current(memory) == "name:Ida Berg; email:ida@example.org; phone:415-555-0132; detail:12 Elm Road"
    assert [fact.value for fact in memory.facts() if not fact.current] == ["Tom Berg"]
