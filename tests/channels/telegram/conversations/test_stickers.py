import pytest

from deskwren_prompts import translate


@pytest.mark.parametrize("with_model", [True, False])
def test_a_thumbs_up_sticker_gets_no_apology(shop, model, telegram, monkeypatch, with_model):
    if not with_model:
        monkeypatch.delenv("OPENAI_API_KEY")
        monkeypatch.delenv("OPENAI_BASE_URL")
    shop.open()
    ana = shop.customer()
    ana.says("Здравствуйте, спасибо большое")
    said = ana.says(None, sticker=telegram.file(b"data") | {"emoji": "👍"})
    plain = f"{translate('ru', 'listening')}\n{translate('ru', 'no_model')}"
    assert said == ("Reply 2." if with_model else plain)
