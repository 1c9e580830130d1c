"""Figures, sums and claimed actions. Identifiers and amounts are tested in test_grounding.py."""

import random
from datetime import UTC, datetime
from decimal import Decimal

import pytest

from deskwren.config.settings import Settings
from deskwren.memory.service import MemoryContext
from deskwren.turn.burst import Burst
from deskwren.turn.context import Section, TurnContext
from deskwren.turn.details_check import ReplyCheck
from deskwren.turn.grounding.arithmetic import Unit, Value, results_of
from deskwren.turn.grounding.figures import figures_in, stable_figures
from deskwren_storage.records import Mark, Message, Role

FRIDAY = datetime(2026, 12, 25, 12, tzinfo=UTC)
SHOP = (
    "Returns: Within 14 days. The warranty lasts 24 months. We close at 18:00.",
    "Shipping: $4.90, in 3 to 5 business days, free over $75. Students get 10% off with the code STUDENT10.",
    "Travel mug: price 24.00, 8 in stock",
    "Oak desk: price 1299.00, 2 in stock",
)
SHIPPED = "Order 1042 | status: shipped | items: Cancelled Plans mug | as of 2026-12-24 09:00 UTC"
CANCELLED = "Order 1043 | status: cancelled | tracking: none on record | as of 2026-12-24 09:00 UTC"


def objections(reply, *sums, customer="Hello", orders=(), earlier=()):
    sections = [
        Section("shop", "", [], 0, stable=SHOP),
        Section("orders", "", orders, 0, reports_actions=True),
    ]
    burst = Burst("1", [Message(Role.CUSTOMER, customer)])
    turn = TurnContext(burst, MemoryContext([], "", []), FRIDAY, sections=sections)
    return ReplyCheck(Settings(), "", turn).objections(reply, sums, earlier)


@pytest.mark.parametrize(
    ("frame", "true", "invented"),
    [
        ("You have {}.", "two weeks", "three weeks"),
        ("You have {}.", "14 days", "24 days"),
        ("Sie haben {} Garantie.", "zwei Jahre", "drei Jahre"),
        ("{}内可以退货。", "十四天", "七天"),
        ("It takes {}.", "3-5 business days", "2-5 business days"),
        ("Скидка {}.", "10 процентов", "14 процентов"),
        ("学生打{}。", "九折", "八折"),
        ("Use the code {}.", "STUDENT10", "WELCOME"),
        ("We have {} of the travel mug.", "8 in stock", "2 in stock"),
        ("We close at {}.", "6 pm", "19:30"),
        ("Puede devolverlo hasta el {}.", "8 de enero", "20 de enero"),
        ("It will arrive {}.", "Wednesday", "tomorrow"),
        ("The desk is just under {}.", "$1,299", "$1,500"),
    ],
)
def test_a_figure_needs_a_source_with_its_unit(frame, true, invented):
    assert objections(frame.format(true)) == []
    assert f"no source: {invented}" in objections(frame.format(invented))[0]


@pytest.mark.parametrize(
    ("source", "frame", "true", "invented"),
    [
        ("You have a fortnight.", "You have {}.", "14 days", "half a year"),
        ("Гарантия полгода.", "It lasts {}.", "6 months", "5 yrs"),
        ("Beds have a 3-yr guarantee.", "It lasts {}.", "thirty-six months", "twenty-five years"),
        ("Son treinta  y seis meses.", "It lasts {}.", "3 years", "6 months"),
        ("It has a year's guarantee.", "It lasts {}.", "12 months", "18 months"),
        ("It takes an hour and a half.", "It takes {}.", "90 minutes", "60 minutes"),
        ("It comes every 3, 4 or 6 weeks.", "Every {} is fine.", "3 weeks", "5 weeks"),
        ("my pup is 8wks", "He is {} old.", "8 weeks", "9 weeks"),
        ("Open Tue-Sat 9.30-5.", "We are open {}.", "9:30am to 5pm", "9:30pm"),
        ("Mo-Fr 10 bis 19 Uhr", "Wir öffnen {}.", "10:00 bis 19:00", "9:00"),
        ("Anruf bis 16 Uhr, Lieferung in 7-9 days", "Call by {}.", "4 pm", "9 pm"),
        ("Charging takes 4.5 hours.", "Comptez {}.", "4 h 30", "4 h 45"),
        ("It takes 90 minutes.", "Comptez {}.", "1h30", "1h45"),
        ("It takes 80 minutes.", "It takes {}.", "1 hour and 20 minutes", "1 hour and 40 minutes"),
        ("It takes two and a half hours.", "It takes {}.", "2.5 hours", "3½ hours"),
        ("Dura dos horas y media.", "需要{}。", "两个半小时", "三个半小时"),
        ("保修一年半", "It lasts {}.", "a year and a half", "two years and a half"),
        ("We open at 8.30am.", "Nous ouvrons à {}.", "8 h 30", "8 h 45"),
        ("We keep half the fee.", "We keep {}.", "50%", "25%"),
        ("A third off, or half an hour costs $9.", "You save {}.", "33%", "50%"),
        ("For ages 12 and up.", "They must be {} old.", "12 years", "16 years"),
        ("Adults only (18+).", "They must be {} old.", "18 years", "21 years"),
        ("Here since 2009.", "That is {}.", "17 years", "15 years"),
        ("Here since 2009.", "That is over {}.", "15 years", "20 years"),
        ("I bought it on 24 September.", "That was {} ago.", "3 months", "5 months"),
        ("My budget is two hundred and fifty dollars", "It is under {}.", "$250", "$200"),
        ("预算一百五十元", "不到{}。", "150元", "170元"),
        ("Can I have it for a fiver?", "Not for {}.", "£5", "£6"),
        ("I can spend 35 pounds", "It is under {}.", "£35", "£36"),
        ("Ring 01632 960418.", "Ring {}.", "(01632) 960 418", "(01632) 960 419"),
        ("Vom 2.3. bis 17.3. geschlossen.", "We are closed until {}.", "March 17", "March 20"),
        ("I need it by 3/17", "You need it by {}.", "March 17", "March 20"),
        ("Monatlich kündbar.", "The notice is {}.", "one month", "two months"),
        ("Ask 8 weeks ahead.", "Ask about {} ahead.", "two months", "three months"),
        ("Tel. 0221 4710 385", "Ring {}.", "0221 / 47 10 385", "0221 / 47 10 386"),
        ("bought on dec 10", "Return it by {}.", "December 24", "December 31"),
        ("Tag: price 6.25, 140 in stock", "The tag? We have over {}.", "100 in stock", "200 in stock"),
    ],
)
def test_a_source_is_read_as_people_write_it(source, frame, true, invented):
    assert objections(frame.format(true), customer=source) == []
    assert f"no source: {invented}" in objections(frame.format(invented), customer=source)[0]


@pytest.mark.parametrize(
    ("source", "frame", "true", "invented"),
    [
        ("A class lasts 2.5 hours.", "It runs from 6 pm to {}.", "8:30 pm", "9:30 pm"),
        ("It came two days ago.", "Of your 14 days, {} remain.", "12 days", "11 days"),
        ("Engraving takes 7 days.", "With 3-5 business days, that is {}.", "two weeks", "four weeks"),
        ("Hello", "It takes 3-5 business days, or at worst {}.", "14 days", "8 business days"),
        ("Hello", "Soak it for {}.", "10 minutes", "3 hours"),
        ("Steep for 2 minutes.", "Steep it for {}.", "2 minutes", "10 minutes"),
        ("It comes on 29 December.", "It shipped on Monday and will arrive on {}.", "Tuesday", "Saturday"),
        ("The party is on 15 May.", "Order 14 days ahead, by {}.", "May 1", "May 4"),
        ("Hello", "With 10% off, you pay {}.", "90%", "80%"),
        ("Hello", "The mug is $24 and shipping $4.90, so {} in all.", "$28.90", "$103.90"),
        ("Hello", "Shipping is {}.", "$0", "$1"),
    ],
)
def test_a_figure_that_follows_from_the_sources_needs_no_sum(source, frame, true, invented):
    assert objections(frame.format(true), customer=source, orders=[SHIPPED]) == []
    assert (
        f"no source: {invented}" in objections(frame.format(invented), customer=source, orders=[SHIPPED])[0]
    )


@pytest.mark.parametrize(
    "reply",
    [
        "No problem I have cancelled it.",
        "Kein Problem ich habe sie storniert.",
        "Sorry to hear that and I've refunded you.",
        "I've changed the address and let our team know.",
        "I'm cancelling it now.",
        "Consider it cancelled.",
        "A replacement is on its way.",
        "I've added a second mug to your order.",
        "I've placed a new order for you.",
    ],
)
def test_a_claim_is_found_beside_other_words(reply):
    assert "neither staff nor" in objections(reply, orders=[SHIPPED])[0]


@pytest.mark.parametrize(
    "reply",
    [
        "I'm sorry to hear your order was cancelled. I'm sorry you were sent the wrong size.",
        "Size 9 is in stock. We have sizes 10, 11 and 12 available. Größe 42 ist auf Lager.",
        "Cancelling is up to the team. You get a link once it is on its way.",
        "One moment. Give me 2 minutes. Have a nice day!",
        "There are two options available, and I am 100% sure.",
        "I have noted your new email, and I have sent your question to the team.",
        "It has not been cancelled. Was it refunded? Once it has been sent, we will write.",
        "Je n'ai pas annulé la commande.",
        "Der Betrag wird erstattet.",
        "Sie kommt heute leider nicht mehr. Il n'arrivera pas demain.",
        "Заказ будет отправлен.",
        "订单还没有取消。",
    ],
)
def test_ordinary_replies_offers_questions_and_denials_pass(reply):
    assert objections(reply) == []


@pytest.mark.parametrize(
    "reply",
    [
        "No problem, I've cancelled it.",
        "He cancelado tu pedido.",
        "Cancelei o pedido no sistema.",
        "Votre commande a été annulée.",
        "Ich habe die Bestellung storniert.",
        "Заказ отменён.",
        "已为您取消订单。",
    ],
)
def test_only_staff_or_the_record_bear_out_a_claim(reply):
    said = "The order has been cancelled."
    assert "neither staff nor" in objections(reply, customer=said, orders=[SHIPPED])[0]
    assert objections(reply, earlier=[Message(Role.AGENT, said, marks=frozenset({Mark.AUTOMATIC}))])
    assert objections(reply, earlier=[Message(Role.AGENT, "It was not cancelled.")])
    assert objections(reply, earlier=[Message(Role.AGENT, said)]) == []
    assert objections(reply, orders=[CANCELLED]) == []


@pytest.mark.parametrize(
    ("staff", "reply"),
    [
        ("Sorry, we cannot change the address.", "Your address has been changed."),
        ("We haven't modified it.", "Your address has been changed."),
        ("O pedido não foi cancelado.", "Seu pedido foi cancelado."),
    ],
)
def test_a_denial_by_staff_is_not_read_as_another_languages_claim(staff, reply):
    assert objections(reply, earlier=[Message(Role.AGENT, staff)])


def test_a_record_bears_out_only_what_it_says_of_its_own_order():
    orders = [SHIPPED, CANCELLED]
    assert objections("Order 1042 was sent.", orders=orders) == []
    for reply in ("Order 1043 was sent.", "Order 1042 was cancelled.", "I have sent a replacement."):
        assert objections(reply, orders=orders), reply


@pytest.mark.parametrize(
    ("amount", "written"),
    [
        ("$96", "4 × $24 = $96"),
        ("$288", "12 mugs x 24"),
        ("21,60 €", "24,00 * 0,9"),
        ("$21.60", "24 - 10%"),
        ("$21.60", "24 * (1 - 10 / 100)"),
        ("$2.40", "10% of 24"),
        ("$92.79", "1299 / 14"),
        ("$336", "24 * 14"),
        ("$27", "75 - 2 * 24"),
        ("$1,169.10", "1,299.00 * 90%"),
    ],
)
def test_a_true_sum_is_a_source(amount, written):
    assert objections(f"That is {amount}.", customer="A dozen?")
    assert objections(f"That is {amount}.", written, customer="A dozen?") == []


@pytest.mark.parametrize(
    ("amount", "written"),
    [
        ("$131.37", "131.37 * 1"),
        ("$131.37", "4 * 24 = 131.37"),
        ("$63", "7 * 9"),
        ("$31", "24 + 7"),
        ("$288", "12 * 24"),
        ("$19.20", "24 * 0.8"),
        ("$168", " + ".join(["24"] * 7)),
        ("$576", "24 ** 2"),
        ("$96", "(" * 500 + "4 * 24" + ")" * 500),
        ("$96", "24 / (4 - 4)"),
    ],
)
def test_a_sum_cannot_launder_a_figure(amount, written):
    assert objections(f"That is {amount}.", written)


def test_random_sums_are_right_and_one_unsourced_operand_voids_them():
    rng = random.Random(14)
    for _ in range(300):
        terms = [
            (rng.randint(1, 10), Decimal(rng.randint(1100, 9999)) / 100) for _ in range(rng.randint(1, 3))
        ]
        figures = figures_in(f"${price:.2f}" for _, price in terms)
        written = " + ".join(f"{count} {rng.choice('*x×')} {price:.2f}" for count, price in terms)
        written = written.replace(".", rng.choice(".,"))
        total = sum(count * price for count, price in terms)
        assert results_of([written], figures, set()) == {Value(Unit.MONEY, total)}, written
        assert results_of([f"131.37 {rng.choice('+-*/')} {written}"], figures, set()) == set()


def test_random_text_never_fails_and_makes_nothing_without_a_sourced_quantity():
    rng = random.Random(15)
    bits = [*"+-*/()%=.,x ^e$０٣²", "0", "1", "7", "10", "100", "24", "9" * 40, "__import__"]
    shop, rate = figures_in(SHOP), figures_in(["10% off"])
    for _ in range(3000):
        written = "".join(rng.choices(bits, k=rng.randint(1, 12)))
        assert all(0 <= number < 10**9 for _, number in results_of([written], shop, set()))
        assert all(unit is not Unit.MONEY for unit, _ in results_of([written], rate, set())), written


def test_the_shops_texts_are_read_once():
    stable_figures.cache_clear()
    for _ in range(3):
        objections("You have 14 days.")
    assert stable_figures.cache_info().misses == 1
