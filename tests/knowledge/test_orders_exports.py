"""Which column of an export is taken for what, and how its rows make orders."""

import os
import threading
from datetime import UTC

import pytest

from deskwren.config.settings import Settings
from deskwren.desk.order_wording import record_for_model
from deskwren.errors import DeskwrenError
from deskwren.knowledge.orders import Order, load_orders, loader
from deskwren.knowledge.orders.pairs import contacts_in, pair_of
from deskwren_storage.repositories.knowledge.orders import Orders
from tests.harness import deskwren

ITEMS = "order,email,item name,quantity\n"
MUG, LID, TEA = "1,ana@example.org,Mug,1\n", "1,ana@example.org,Lid,2\n", "2,bo@example.org,Tea,1\n"


@pytest.fixture
def load(store, tmp_path):
    def run(text, columns=None, saved_as="utf-8", **options):
        (tmp_path / "orders.csv").write_bytes(text.encode(saved_as))
        return load_orders(store, tmp_path / "orders.csv", Settings.load(), columns, **options)

    return run


def order(store, key="1"):
    with store.reading() as tx:
        return tx.orders.find(key)


def opens(store, contact):
    return any(pair_of("1", one) in order(store).pairs for one in contacts_in(contact))


@pytest.mark.parametrize(
    ("headers", "cells", "items"),
    [
        ("Item #,SKU,Name,Quantity", "1,J-4,Jug,3", "3 × Jug"),
        ("Item,Name,Qty", "1,Jug,3", "3 × Jug"),
        ("Item #,Item Title,Quantity (- Refund)", "A1,Jug,3", "3 × Jug"),
        ("Items,Product Name (main),Qty Ordered", "3,Jug,3", "3 × Jug"),
        ("Item Name,Quantity (Refunded),Quantity", "Jug,1,3", "3 × Jug"),
        ("Item Name,Quantity (Refunded)", "Jug,2", "Jug"),
        ("Name,SKU,Quantity", "Ana Ruiz,J-4,3", ""),
        ("SKU,Name,Phone", "J-4,Ana Ruiz,", ""),
    ],
)
def test_an_item_has_its_name_and_quantity(load, store, headers, cells, items):
    load(f"Order Number,Email (Billing),Status,{headers}\n1,ana@example.org,sent,{cells}\n")
    assert order(store).details.items == items


@pytest.mark.parametrize(("names", "items"), [(("Jug", "Lid"), "Jug; Lid"), (("Ana Ruiz", "ana ruiz"), "")])
def test_a_name_that_changes_within_an_order_is_the_items(load, store, names, items):
    load("Name,Order,Email,Status,SKU\n" + "".join(f"{name},1,ana@example.org,sent,J\n" for name in names))
    assert order(store).details.items == items


def test_an_orders_rows_may_spell_its_status_and_total_differently(load, store):
    cells = ["Sent,#DIV/0!", "SENT.,9.50", "sent,９.５０"]
    load("order,email,status,total\n" + "".join(f"1,ana@example.org,{some}\n" for some in cells))
    assert order(store).details == ("1", "Sent", "", "9.50", "")


def test_the_report_names_the_encoding_and_only_the_columns_in_use(load):
    report = load("ID,Order #,Name,Guest e-mail,Total (Tax),Total (EUR)\n9,1,Zoë,zoe@example.org,1,8\n")
    assert report.lines()[1] == (
        "Read as utf-8. Columns: number = Order #, email = Guest e-mail, total = Total (EUR)."
    )


@pytest.mark.parametrize(
    ("rows", "items", "repeated"),
    [
        ([MUG, MUG], "Mug; Mug", []),
        ([MUG, "\n", MUG], "Mug; Mug", []),
        ([MUG, LID, MUG], "Mug; 2 × Lid; Mug", []),
        ([MUG, TEA, LID], "Mug; 2 × Lid", []),
        ([MUG, LID, MUG, LID], "Mug; 2 × Lid", [4, 5]),
        ([MUG, ITEMS, MUG], "Mug", [4]),
        ([MUG, MUG, TEA, MUG, MUG], "Mug; Mug", [5, 6]),
    ],
)
def test_equal_rows_are_further_items_unless_exports_overlap(load, store, rows, items, repeated):
    assert load(ITEMS + "".join(rows)).repeated_rows == repeated
    assert order(store).details.items == items


def test_a_doubled_row_of_a_whole_order_counts_once(load, store):
    load("order,email,items\n" + "1,ana@example.org,Mug; Lid\n" * 2)
    assert order(store).details.items == "Mug; Lid"


@pytest.mark.parametrize(
    ("header", "allowed"),
    [
        *((header, True) for header in ("billing_email", "Guest Email", "Customer account email", "Email 2")),
        *((header, True) for header in ("Phone (Billing)", "Customer's mobile number", "Shipping Phone")),
        *((header, False) for header in ("Email (Shipping)", "Recipient Email", "Gift recipient phone")),
        *((header, False) for header in ("Vendor email", "Ship to phone", "Billing address", "Email note")),
    ],
)
def test_only_the_buyers_contacts_open_an_order(load, store, header, allowed):
    contact = "kai@example.org" if "mail" in header.lower() else "+44 7700 900456"
    load(f"order,status,customer_email,phone,{header}\n1,sent,ana@example.org,+44 7700 900123,{contact}\n")
    assert opens(store, "ana@example.org")
    assert opens(store, contact) == allowed


def test_a_named_email_column_is_the_only_one(load, store):
    load("order,status,Email,Payer\n1,sent,rep@example.org,ana@example.org\n", {"email": "Payer"})
    assert (opens(store, "ana@example.org"), opens(store, "rep@example.org")) == (True, False)


@pytest.mark.parametrize(("column", "claimed"), [(",tracking", True), ("", False)])
def test_tracking_is_said_to_be_missing_only_if_the_file_has_its_column(load, store, column, claimed):
    load(f"order,email,status{column}\n1,ana@example.org,sent\n")
    assert ("tracking" in record_for_model(Order.of(order(store)), UTC)) == claimed


@pytest.mark.parametrize(
    ("encoding", "headers", "status", "item"),
    [
        (
            "cp1250",
            "Numer zamówienia;E-mail;Status;Produkty",
            "wysłane",
            "Świeca zapachowa; żółty ręcznik kąpielowy",
        ),
        ("cp1253", "Παραγγελία;Email;Κατάσταση;Προϊόντα", "Απεστάλη", "Κεραμική κούπα για καφέ"),
        ("cp949", "주문번호;이메일;주문상태;상품명", "배송 완료", "도자기 머그컵"),
        ("koi8-r", "Номер заказа;Почта;Статус;Товары", "отправлен", "Керамическая кружка"),
    ],
)
def test_older_encodings_are_read(load, store, encoding, headers, status, item):
    load(f'{headers}\n1;ana@example.org;{status};"{item}"\n', saved_as=encoding)
    assert order(store).details[1:3] == (status, item)


def test_the_command_takes_an_encoding(store, tmp_path):
    (tmp_path / "o.csv").write_bytes("order,email,items\n1,ana@example.org,Ąž\n".encode("iso8859-4"))
    assert "not valid utf-8" in deskwren("orders", "load", "o.csv", "--encoding", "utf8", fails=True).stderr
    assert "not an encoding" in deskwren("orders", "load", "o.csv", "--encoding", "x", fails=True).stderr
    assert "Read as iso8859-4." in deskwren("orders", "load", "o.csv", "--encoding", "iso8859-4").stdout
    assert order(store).details.items == "Ąž"


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_orders_load_from_a_pipe(store, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=[ITEMS + MUG], daemon=True).start()
    assert load_orders(store, pipe, Settings.load()).loaded == 1


def test_a_conflict_far_apart_is_found_before_anything_is_written(load, monkeypatch):
    monkeypatch.delattr(Orders, "begin_load")
    others = "".join(f"{number},bo@example.org,Tea,1\n" for number in range(2, 3000))
    with pytest.raises(DeskwrenError, match=r"row 3001: .* row 2 but another customer"):
        load(ITEMS + MUG + others + "1,cy@example.org,Lid,1\n")


def test_a_load_in_many_slices_is_whole_and_rightly_counted(load, store, monkeypatch):
    monkeypatch.setattr(loader, "_BATCH", 3)
    monkeypatch.setattr(loader, "_ROWS_COUNTED_AT_ONCE", 4)

    def rows(numbers):
        return ITEMS + "".join(f"{n},ana@example.org,{item},1\n" for item in ("Mug", "Lid") for n in numbers)

    assert load(rows(range(1, 11))).in_shop == 10
    assert load(rows(range(6, 21))).in_shop == 20
    assert load(rows(range(15, 23)), replace=True).in_shop == 8
    assert (order(store), order(store, "22").details.items) == (None, "Mug; Lid")


def test_a_languages_likelier_header_wins_over_one_that_it_shares_with_another(load, store):
    load("Pedido,Número do pedido,Email,Estado\n7,1,ana@example.org,enviado\n")
    assert order(store).details.status == "enviado"


@pytest.mark.parametrize("error", ["#REF!", "#BEZUG!", "#¿NOMBRE?", "#ДЕЛ/0!", "#NV", "#Н/Д"])
def test_a_spreadsheets_error_in_any_language_is_no_total_or_tracking(load, store, error):
    load(f"order,email,status,total,tracking\n1,ana@example.org,sent,{error},{error}\n")
    assert order(store).details == ("1", "sent", "", "", "")


@pytest.mark.parametrize("no", ["FALSE", "FALSCH", "FAUX", "ЛОЖЬ"])
def test_an_order_is_not_cancelled_by_a_spreadsheets_word_for_false(load, store, no):
    load(f"order,email,status,cancelled at\n1,ana@example.org,sent,{no}\n")
    assert order(store).details.status == "sent"


@pytest.mark.parametrize("extension", [" Ext. 12", "x12", "转12"])
def test_a_phone_opens_its_order_without_its_extension(load, store, extension):
    load(f"order,phone,status\n1,+1 415 555 0134{extension},sent\n")
    assert opens(store, "+1 415 555 0134")


@pytest.mark.parametrize(
    ("first", "again"), [("44.00", "44"), ("1,380.50", "1 380,5"), ("€ 9,50", "9.5 EUR")]
)
def test_an_order_may_repeat_its_total_in_another_spelling(load, store, first, again):
    load(f"order;email;total\n1;ana@example.org;{first}\n1;ana@example.org;{again}\n")
    assert order(store).details.total == first


@pytest.mark.parametrize(("first", "other"), [("1 380,79", "1 999,00"), ("€ 44", "€ 45"), ("9.50", "-9.50")])
def test_two_totals_for_one_order_are_refused(load, first, other):
    with pytest.raises(DeskwrenError, match="another total"):
        load(f"order;email;total\n1;ana@example.org;{first}\n1;ana@example.org;{other}\n")
