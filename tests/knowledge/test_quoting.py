"""What no-model mode may quote, in a shop where one word is in nearly every message."""

from benchmarks.quotations import bike_shop
from tests.harness.knowledge import relevant_passages

QUOTED = {
    "how much is a bike fitting?": "Workshop and bike fitting",
    "can I return my bike?": "Returns and refunds",
    "does the bike have a warranty?": "Warranty",
    "do you take paypal": "Payment methods",
    "do you sell helmets?": "Trail Helmet",
    "is the chain lock in stock?": "Steel Chain Lock",
}
NOT_QUOTED = [
    *(
        "bike",
        "my bike was stolen",
        "do you sell bikes?",
        "where is my bike?",
        "I crashed my bike on Saturday",
    ),
    *("my helmet cracked", "the floor pump you sent is broken", "this is a test", "I waited two hours"),
]


def test_a_word_shared_with_a_title_is_not_enough(store):
    list(bike_shop(store, None))
    with store.reading() as tx:
        found = {asked: relevant_passages(tx, asked) for asked in [*QUOTED, *NOT_QUOTED]}
    assert {asked: passages[0].title for asked, passages in found.items() if passages} == QUOTED
