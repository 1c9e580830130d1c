"""The columns of an order export, by their usual names or as the operator names them."""

from collections.abc import Collection, Mapping
from typing import TextIO

from deskwren.tables import NoHeader, Table, TableError, header_key, read_table

_PHONES = (
    "phone phonenumber customerphone buyerphone mobile mobilephone mobilenumber contactphone telephone tel"
    " billingphone phonebilling billingphonenumber shippingphone phoneshipping shippingphonenumber"
    " telefon telefonnummer handy telefono movil telefone celular телефон"
    " 联系手机 手机号 手机号码 手机 收货人手机 收件人手机 联系电话 收货人电话 收件人电话 电话 聯絡電話"
)
_USUAL = {
    "number": "ordernumber orderno ordernr ordernum orderid order ordername orderreference orderref"
    " amazonorderid bestellnummer bestellnr auftragsnummer numerodepedido numerodopedido pedido"
    " numerodecommande commande номерзаказа заказ 订单编号 订单号 主订单编号 訂單編號",
    "email": "email emailaddress customeremail buyeremail billingemail emailbilling contactemail mail"
    " emailadresse correo correoelectronico courriel почта электроннаяпочта 邮箱 电子邮箱 买家邮箱 电子邮件",
    "phone": _PHONES,
    "second phone": _PHONES,
    "third phone": _PHONES,
    "status": "orderstatus status fulfillmentstatus fulfilmentstatus shippingstatus deliverystatus"
    " bestellstatus estado statut статус статусзаказа 订单状态 状态 訂單狀態",
    "payment": "financialstatus paymentstatus zahlungsstatus 支付状态 付款状态",
    "cancelled": "cancelledat canceledat",
    "items": "items lineitemname itemname productname products product item itemtitle lineitems artikel"
    " produkte productos articulos produtos produits articles товары товар 宝贝标题 商品标题 商品名称 商品",
    "quantity": "lineitemquantity itemquantity quantity qty menge cantidad quantidade quantite количество"
    " 购买数量 商品数量 数量",
    "total": "ordertotal grandtotal total ordertotalamount totalamount totalprice amountpaid amount"
    " gesamtbetrag gesamt summe betrag importe montant сумма итого"
    " 买家实际支付金额 买家实付金额 实付金额 实付款 订单金额 总金额 金额",
    "currency": "currency currencycode ordercurrency wahrung moneda moeda devise валюта 币种",
    "tracking": "tracking trackingnumber trackingnumbers trackingno trackingcode trackingid sendungsnummer"
    " seguimiento numerodeseguimiento rastreio numerodesuivi трекномер 物流单号 快递单号 运单号",
    "carrier": "carrier trackingcompany shippingcarrier courier 物流公司 快递公司",
    # Shopify calls the order's number Name; anywhere else that is the customer.
    "name": "name",
    "id": "id number reference",
}
NAMEABLE = ("number", "email", "phone", "status", "items", "quantity", "total", "currency", "tracking")
CONTACTS = ("email", "phone", "second phone", "third phone")


def order_table(stream: TextIO, named: Mapping[str, str]) -> Table:
    if unknown := named.keys() - set(NAMEABLE):
        raise TableError(f"there is no column called {min(unknown)}: name any of {', '.join(NAMEABLE)}.")
    # Named columns choose first, so that no usual name takes their header.
    names = {column: [header] for column, header in named.items()}
    names |= {column: usual.split() for column, usual in _USUAL.items() if column not in named}
    try:
        table = read_table(stream, names, lambda found: len(found) > 1)
    except NoHeader as error:
        raise _missing("order number", "number", error.headers) from None
    for column, header in named.items():
        if column not in table.columns:
            raise TableError(f"no column is headed {header}: name one of {_listed(table.headers)}.")
    if number_column(table) is None:
        raise _missing("order number", "number", table.headers)
    if not _any(CONTACTS, table.columns):
        raise _missing("email or phone, without which no order can be shown", "email", table.headers)
    if not _any(("status", "payment", "tracking", "items", "total"), table.columns):
        raise _missing("status", "status", table.headers)
    return table


def number_column(table: Table) -> str | None:
    shopify = any(header_key(one).startswith(("lineitem", "financialstatus")) for one in table.headers)
    choices = ("number", "name", "id") if shopify else ("number", "id")
    return next((column for column in choices if column in table.columns), None)


def _any(wanted: Collection[str], found: Collection[str]) -> bool:
    return any(column in found for column in wanted)


def _missing(what: str, column: str, headers: list[str]) -> TableError:
    if not headers:
        return TableError("it is empty: export the orders again.")
    if any("@" in header for header in headers):
        return TableError("it has no header: add a first row such as number,email,status,items,total.")
    return TableError(
        f"no column holds the {what}: name it with --columns {column}=HEADER (it has {_listed(headers)})."
    )


def _listed(headers: list[str]) -> str:
    return ", ".join(header[:30] for header in headers[:30] if header)
