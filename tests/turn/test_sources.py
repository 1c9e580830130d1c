"""A new source needs one registration to reach the prompt, the details check and no-model mode."""

from deskwren.turn.context import Section

QUESTION = "how much is gift wrap?"


class GiftWrap:
    async def fetch(self, turn, guard):
        return Section(
            "gift_wrap", "Gift wrap:", ["Silk paper costs $7.35"], 50, plain_answer=["Wrapping is $7.35."]
        )


def test_its_records_are_in_the_prompt_as_data(model, last_reply):
    last_reply(QUESTION, source=GiftWrap())
    assert "Gift wrap:\n> Silk paper costs $7.35" in model.replies[0].system


def test_its_price_passes_the_details_check_which_stops_it_otherwise(model, last_reply):
    model.reply = "That is $7.35."
    assert last_reply(QUESTION, source=GiftWrap()) == "That is $7.35."
    assert "7.35" not in last_reply(QUESTION, chat="ben")


def test_it_answers_without_a_model(last_reply):
    assert "Wrapping is $7.35." in last_reply(QUESTION, source=GiftWrap())
