import pytest

from deskwren.turn.translation import keeps_details


@pytest.mark.parametrize(
    ("text", "translation"),
    [
        ("Order #1042 ships in 3-5 days.", "El pedido #1042 sale en 3 a 5 días."),
        ("See https://shop.example/a?b=1.", "请看https://shop.example/a?b=1。"),
        ("Write to help@shop.example, or /human", "Schreiben Sie an help@shop.example oder /human."),
        ("A 30-day trial from the 3rd, at 5pm", "Eine 30-Tage-Frist ab dem 3., um 5 Uhr"),
        ("Tracking LP48120937, 15% off", "运单号LP48120937，优惠15％"),
        ("It costs $42.00", "Il coûte 42.00 $"),
        ("Order 1042", "الطلب ١٠٤٢"),
        ("Use code WELCOME", "Usa el código WELCOME"),
    ],
)
def test_a_faithful_translation_passes(text, translation):
    assert keeps_details(text, translation, by_staff=True)


@pytest.mark.parametrize(
    ("text", "translation"),
    [
        ("It costs $42.00", "Cuesta $42,00"),
        ("It costs $42.00", "Cuesta 42.00 €"),
        ("It costs $42", "Cuesta $420"),
        ("Tracking LP48120937", "Seguimiento PL48120937"),
        ("Tracking ab12cd", "Seguimiento ba12cd"),
        ("See shop.example/returns", "Vea shop.example/devoluciones"),
        ("Write to help@shop.example", "Escriba a ayuda@shop.example"),
        ("Sorry about that", "Lo siento, tiene un 50% de descuento"),
        ("Sorry about that", "Lo siento, pague en https://other.example"),
        ("Orders 1042 and 1043", "Pedido 1042"),
        ("Use code WELCOME", "Usa el código BIENVENIDO"),
    ],
)
def test_a_detail_that_is_changed_lost_or_added_fails(text, translation):
    assert not keeps_details(text, translation, by_staff=True)


def test_a_customer_may_shout():
    assert keeps_details("esto es URGENTE y GRAVE", "this is urgent and serious", by_staff=False)
