"""How many SQL statements a message takes, from its intake to the record that its reply was sent."""

from tests.statements import statements_reported

CHATS = 100
LINES = (
    "Hello, I bought the brass lamp last week and it has not come yet.",
    "My order number is A70412, the one with the linen shade.",
    "Does the kettle come in green as well?",
    "The box of the teapot was dented, but the lid looks fine.",
)


def test_a_message_in_a_rush_takes_few_statements(shop, model, database_url):
    customers, statements = [shop.customer() for _ in range(CHATS)], []

    def all_write(turn):
        for number, customer in enumerate(customers):
            customer.writes(LINES[(number + turn) % len(LINES)])

    all_write(0)
    shop.open(chat_messages_per_hour=0)
    for customer in customers:
        customer.waits_for(1)
    shop.settle()
    shop.close_worker()
    # The messages wait at Telegram, so that they come in one batch however busy the machine is.
    all_write(1)
    with statements_reported(statements.append):
        shop.open(chat_messages_per_hour=0)
        for customer in customers:
            customer.waits_for(2)
        shop.close_worker()
    assert len(model.replies) == 2 * CHATS
    assert sum(one.startswith("INSERT INTO messages") for one in statements) >= 2 * CHATS
    assert len(statements) / CHATS <= (35 if database_url.startswith("sqlite") else 40)
