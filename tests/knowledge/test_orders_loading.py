import pytest

from deskwren.config.settings import Settings
from deskwren.errors import DeskwrenError
from deskwren.knowledge.orders import Order, add_order, load_orders, loader
from deskwren.memory.card_masking import is_loaded_order
from deskwren_storage.errors import StorageError
from deskwren_storage.repositories.knowledge.orders import Orders
from tests.harness import deskwren

HEADER = "order_id,name,email,status,items,total,tracking,city\n"
PLAIN = HEADER + "0071,Ana Ruiz,ana@example.org,sent,Café mug,9.50,00123,Elmtown\n"
PER_ITEM = """\
Name,Email,Financial Status,Fulfillment Status,Currency,Total,Lineitem quantity,Lineitem name,Cancelled at,Id
#21,ana@example.org,paid,fulfilled,EUR,30.00,1,Mug,,901
#21,ana@example.org,,,,,2,Lid,,
#22,,refunded,unfulfilled,EUR,5.00,1,Tea,2030-01-02,902
"""
CHINESE = "订单编号,订单状态,联系手机,宝贝标题,买家实际支付金额,物流单号,物流公司\n"
CHINESE += '3001020000000000777,交易成功,10000000077,茶壶,"1,080.00",0077,圆通速递\n'


@pytest.fixture
def load(store, tmp_path):
    def run(content, *arguments, **options):
        path = tmp_path / "orders.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_orders(store, path, Settings.load(), *arguments, **options)

    return run


@pytest.fixture
def details(store):
    def find(key):
        with store.reading() as tx:
            record = tx.orders.find(key)
        return record and record.details

    return find


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.encode("cp1252"),
        PLAIN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        "Orders in May\n\n" + PLAIN.replace(",", ";") + ";;;;;9.50;;\nTotal\n",
        PLAIN.replace("0071", '="0071"').replace("00123", "'00123"),
        PLAIN + PLAIN,
    ],
)
def test_a_file_as_people_save_it_gives_the_same_order(load, details, content):
    assert load(content).loaded == 1
    assert details("0071") == ("0071", "sent", "Café mug", "9.50", "00123")


@pytest.mark.parametrize("mark", ",. ")
def test_a_spreadsheets_number_formats_are_undone(load, details, mark):
    load(f"order;email;total;tracking\n1{mark}042;ana@example.org;1.2050E+02;357{mark}962{mark}501")
    assert details("1042") == ("1042", "", "", "120.50", "357962501")


def test_rows_of_items_are_grouped(load, details):
    report = load(PER_ITEM)
    assert details("21") == ("#21", "fulfilled, payment paid", "Mug; 2 × Lid", "30.00 EUR", "")
    assert details("22").status == "cancelled, payment refunded"
    assert report.without_contact == ["#22"]


def test_a_chinese_export_in_gbk_is_read(load, details):
    load(CHINESE.encode("gbk"))
    assert details("3001020000000000777")[1:] == ("交易成功", "茶壶", "1,080.00", "0077 (圆通速递)")


@pytest.mark.sqlite_only
def test_no_name_address_or_contact_is_stored(load, tmp_path):
    load(PLAIN)
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("desk.db*"))
    assert b"00123" in stored
    assert [word for word in (b"Ruiz", b"Elmtown", b"ana@") if word in stored] == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "it is empty"),
        (HEADER, "holds no orders"),
        (b"PK\3\4 a workbook", "damaged, or not a workbook"),
        (PLAIN.removeprefix(HEADER), "no header"),
        ("name,email,status\nAna,ana@example.org,sent", "--columns number=HEADER"),
        ("order,status\n1,sent", "--columns email=HEADER"),
        (PLAIN + "1.2E+18,,bo@example.org,sent", r"row 3: a spreadsheet has rounded a long number to 1\.2E"),
        (PLAIN + "72,,bo@example.org,sent,,,3.58E+11", "row 3: a spreadsheet has rounded"),
        (PLAIN + "3001020000000010000,,bo@example.org,sent", "row 3: .* into zeros"),
        (PLAIN + "#REF!,,bo@example.org,sent", "row 3: its order number is the spreadsheet's #REF!"),
        (PLAIN + ",,bo@example.org,sent", "row 3: it has no order number"),
        (PLAIN + "0071,,bo@example.org,sent", "row 3: .* row 2 but another customer"),
        (PLAIN + '72,"Bo\n73,Cy', "row 3: a quote is opened"),
    ],
)
def test_a_bad_file_is_explained_and_changes_nothing(load, details, content, cause):
    load(PLAIN.replace("sent", "packed"))
    with pytest.raises(DeskwrenError, match=cause):
        load(content, replace=True)
    assert details("0071").status == "packed"


def test_a_load_that_fails_between_batches_changes_nothing(load, details, monkeypatch):
    load(PLAIN)
    add = Orders.add

    def fill_the_disk(self, load_id, records):
        if records[0].key == "72":
            raise StorageError("The disk is full.")
        add(self, load_id, records)

    monkeypatch.setattr(loader, "_BATCH", 1)
    monkeypatch.setattr(Orders, "add", fill_the_disk)
    with pytest.raises(StorageError):
        load(PLAIN.replace("sent", "lost") + "72,,bo@example.org,sent")
    assert details("0071").status == "sent"


def test_a_load_merges_unless_told_to_replace(load, details):
    load(PLAIN)
    assert load(PER_ITEM).in_shop == 3
    assert load(PLAIN.replace("sent", "delivered")).in_shop == 3
    assert details("0071").status == "delivered"
    assert load(PER_ITEM, replace=True).in_shop == 2
    assert details("0071") is None


def test_a_loaded_number_is_known_however_it_is_grouped(store):
    with store.writing() as tx:
        add_order(tx, Order("4000123412341234", "sent", "", "", "", tx.now), "ana@example.org")
        assert is_loaded_order(tx, "4000 1234 1234 1234")
        assert is_loaded_order(tx, "4000-1234-1234-1234")
        assert not is_loaded_order(tx, "4000 1234 1234 1235")


def test_the_command_takes_the_names_of_columns(details, tmp_path):
    (tmp_path / "odd.csv").write_text("Ref;Buyer, private;Stage\n007;ana@example.org;sent\n")
    assert "--columns number=HEADER" in deskwren("orders", "load", "odd.csv", fails=True).stderr
    done = deskwren("orders", "load", "odd.csv", "--columns", "number=Ref,email=Buyer, private,status=Stage")
    assert done.stdout.startswith("Loaded 1 order from odd.csv; the shop now has 1.\n")
    assert details("007").status == "sent"
