"""The shop's people, who work in a staff group or as admins in private. Each action waits for its effects."""

from datetime import timedelta

OWNER, CLERK, GROUP = 900, 901, -100500
WEEKDAYS = "Mon-Fri 09:00-17:00"
MONDAY, FRIDAY, SATURDAY = 0, 4, 5

RETURNS = b"# Returns\n\nYou can return any lamp within 30 days. A return label costs $6.50.\n"
ORDERS = b"""\
order_id,email,phone,address,status,items,total,tracking
0071042,ana@example.org,+1 415 555 0134,12 Alder Row,shipped,Wren lamp,$79.00,LP48120937
0071043,bo@example.org,,3 Birch Way,packing,Heron lamp,$149.00,
"""

PHRASEBOOK = {
    "La lámpara de mi pedido 1042 llegó rota": "The lamp from my order 1042 arrived broken",
    "Muchas gracias": "Thank you very much",
    "Sorry! We will refund $42.00 for order 1042 today.": "¡Perdón! Le devolvemos $42.00 del pedido 1042.",
}


def is_translation(call):
    return call.system.startswith("You translate")


def translations(model):
    return list(filter(is_translation, model.calls))


def translator(call):
    """A model's reply. A text that the phrasebook lacks is repeated after the language's name."""
    text = call.dialogue[-1][1]
    return PHRASEBOOK.get(text) or f"({call.system.partition(' into ')[2].partition('.')[0]}) {text}"


def hears(shop, customer, text, **fields):
    """All that a message brings its sender, which may be nothing."""
    before = len(customer.received)
    customer.writes(text, **fields)
    shop.settle()
    return "\n".join(customer.received[before:])


def time_passes(shop, **duration):
    def caught_up():
        with shop.store.reading() as tx:
            return not (tx.cases.needing_attention(1) or tx.promises.newly_due(1))

    shop.settle()
    shop.clock.advance(**duration)
    shop.wait_until(caught_up)
    shop.settle()


def set_clock(shop, weekday, hour, minute=0):
    """Move on to that time of next week, in UTC."""
    now = shop.clock()
    then = (now + timedelta(days=7 + weekday - now.weekday())).replace(hour=hour, minute=minute, second=0)
    shop.clock.advance(seconds=(then - now).total_seconds())


def cases(shop):
    with shop.store.reading() as tx:
        return tx.cases.open_since(tx.now - timedelta(days=999))


def is_card(message):
    return "\nCase " in message.get("text", "")


class Staff:
    def __init__(self, shop):
        self.shop = shop
        self.telegram = shop.telegram
        self.owner = shop.customer(OWNER)

    def command(self, text, **fields):
        """What the owner is answered in private."""
        return hears(self.shop, self.owner, text, **fields)

    def upload(self, caption, name, content):
        return self.command(None, caption=caption, document=self.telegram.file(content, name))

    def stock(self):
        self.upload("/articles", "returns.md", RETURNS)
        self.upload("/orders", "orders.csv", ORDERS)
        return self

    def say(self, customer, text, **fields):
        message = self.write(customer, text, **fields)
        self.shop.settle()
        return message

    def card(self, customer):
        return self.cards(customer)[-1]["text"]

    def cards(self, customer):
        return [message for message in self.posts(customer) if is_card(message)]

    def notices(self, customer):
        return "\n".join(post.get("text", "") for post in self.posts(customer) if not is_card(post))


class Group(Staff):
    id, member = GROUP, CLERK

    def open(self, **settings):
        self.telegram.forum(GROUP)
        self.shop.open(**{"admins": str(OWNER), "staff_group": GROUP, "digest_hour": "off"} | settings)
        return self

    def thread(self, customer):
        [thread] = [key for key, name in self.telegram.topics(GROUP).items() if name.endswith(customer.chat)]
        return thread

    def posts(self, customer):
        return self.telegram.messages(GROUP, self.thread(customer))

    def write(self, customer, text, **fields):
        return self.telegram.say_in_topic(CLERK, GROUP, self.thread(customer), text, **fields)


class Admins(Staff):
    id, member = OWNER, OWNER

    def open(self, **settings):
        self.shop.open(**{"admins": str(OWNER), "digest_hour": "off"} | settings)
        return self

    def posts(self, customer):
        """Answers to the admin's own commands name no customer, so only others' posts are left out."""
        headed = [(post, post.get("text", "").partition("\n")[0]) for post in self.telegram.messages(OWNER)]
        return [post for post, heading in headed if " · " not in heading or customer.chat in heading]

    def write(self, customer, text, **fields):
        return self.owner.writes(text, **{"reply_to_message": self.cards(customer)[-1]} | fields)
