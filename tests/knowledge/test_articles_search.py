import pytest

from deskwren.knowledge.articles import add_text
from tests.harness.knowledge import relevant_passages, search

SHOP = {
    "returns.md": "# Returns\nSend unworn items back within 30 days. We refund the card that you paid with.",
    "delivery.md": "# Delivery\nParcels arrive in three days, unless the weather is bad. Thanks for waiting!",
    "paying.md": "# Paying\nWe accept Visa and PayPal. Ana in accounts can send an invoice in your name.",
    "roses.md": "# Rose care\nCut the stems and change the water daily.",
    "退货.md": "# 退货政策\n签收后七天内可以无理由退货，退款三个工作日到账。谢谢！",
    "运费.md": "# 运费与发货\n满99元包邮，付款后48小时内发货，天气不好时可能延迟。支持微信支付。",
}
ASKED = [
    ("How do I return a jumper?", "returns.md"),
    ("hi, my name is Ana and I want a refund", "returns.md"),
    ("when will my parcel arrive", "delivery.md"),
    ("Do you take PayPal?", "paying.md"),
    ("how long does a refund take", "returns.md"),
    ("invoice", "paying.md"),
    ("我想退货", "退货.md"),
    ("退款多久到账？", "退货.md"),
    ("你好，请问运费多少钱", "运费.md"),
    ("多久能发货", "运费.md"),
    ("可以用微信吗", "运费.md"),
]
SMALL_TALK = [
    *("thanks", "hi", "", "???", "my name is Ana", "My name is Rose", "I'm Rose.", "What is your name?"),
    *("my email is rose@example.org", "What's the weather like?", "Who won the cup?", "have a nice day"),
    *("你好", "谢谢", "我叫王小明", "今天天气怎么样", "给我讲个笑话", "' OR 1=1; -- %s"),
]


def stock(store, articles):
    with store.writing() as tx:
        for source, text in articles.items():
            add_text(tx, source, text)


def relevant(store, question):
    with store.reading() as tx:
        return relevant_passages(tx, question)


@pytest.mark.parametrize("others", [0, 500])
def test_questions_find_their_article_and_small_talk_finds_none(store, others):
    stock(store, {f"{n}.md": f"# Lamp L{n}\nThis lamp has {n} bulbs. 台灯。" for n in range(others)} | SHOP)
    assert [(asked, [one.source for one in relevant(store, asked)][:1]) for asked, _ in ASKED] == [
        (asked, [source]) for asked, source in ASKED
    ]
    assert [talk for talk in SMALL_TALK if relevant(store, talk)] == []


@pytest.mark.parametrize(("question", "source"), ASKED)
def test_a_shop_with_one_article_is_judged_alike(store, question, source):
    stock(store, {source: SHOP[source]})
    assert [one.source for one in relevant(store, question)] == [source]
    assert [talk for talk in SMALL_TALK if relevant(store, talk)] == []


def test_no_articles_give_no_passages(store):
    assert relevant(store, "How do I return a jumper?") == []


def test_one_long_article_gives_the_section_that_answers(store):
    sections = "".join(f"## Tea number {n}\nOur tea is packed in a tin.\n" for n in range(30))
    stock(store, {"faq.md": f"# Help\n{sections}## Allergies\nNo tea of ours has nuts."})
    best = relevant(store, "Are there nuts in the tea tin?")[0]
    assert (best.title, best.text) == ("Help › Allergies", "No tea of ours has nuts.")
    with store.reading() as tx:
        assert [one.source for one in search(tx, "tea")] == ["faq.md"]


def test_search_lists_what_a_turn_would_not(store):
    stock(store, SHOP)
    with store.reading() as tx:
        assert [one.source for one in search(tx, "What's the weather like?")] == ["delivery.md"]


def test_words_that_stand_together_rank_higher(store):
    stock(store, {"a.md": "Gift wrap and card fees.", "b.md": "Gift card and wrap fees."})
    assert relevant(store, "my gift card")[0].source == "b.md"


def test_a_question_at_the_end_of_a_huge_message_is_found(store):
    stock(store, SHOP)
    assert relevant(store, "blah " * 50_000 + ". Do you take PayPal?")[0].source == "paying.md"
