"""The words that tell what a number is, as patterns over lower-case text.

Each group has a line per language: English, Spanish, Portuguese, French, German, Russian, Chinese.
An underscore stands for a space, and a star for a word's ending.
"""

# Han is left out, because Chinese runs into a number or an address with no space.
LETTER = "a-zß-öø-ÿа-яё"


def _any_of(listed: str) -> str:
    words = sorted(listed.split(), key=len, reverse=True)
    han = [word for word in words if word[0] >= "一"]
    spaced = "|".join(word for word in words if word not in han)
    spaced = spaced.replace("_", " ").replace("*", f"[{LETTER}]{{0,12}}+")
    return "(?:" + "|".join([f"(?<![{LETTER}])(?:{spaced})(?![{LETTER}])", *han]) + ")"


ORDER = _any_of("""
    orders? tracking waybill shipment parcel package reference ref confirmation invoice awb
    pedidos? orden órdenes seguimiento rastreo guía envío paquete referencia factura
    encomendas? rastreio rastreamento
    commandes? suivi colis référence facture
    bestell* auftrag* sendung* paket* tracking* rechnung*
    заказ* трек* отслеживани* отправлени* посылк* накладн*
    订单 訂單 单号 單號 运单 快递 物流
""")
PHONE = _any_of("""
    phone telephone tel call text fax mobile hotline whatsapp
    teléfono llam* llám* móvil celular
    telefone ligue telemóvel
    téléphone tél appel* portable
    telefon* rufnummer handy*
    телефон* тел звоните позвоните
    电话 手机 致电 拨打 热线
""")
NUMBER = _any_of("""
    numbers? no nr num ids? code
    números? n[º°] código
    numéros?
    nummer
    номер*
    号码 编号 号
""")
JOINING = _any_of("""
    is are was be would will should it it's 's your new us at on
    es son era su tu al
    é são seu
    est sont votre au
    ist sind lautet ihre unter
    это ваш* по
    是 为
""")
AND = _any_of("and or y o e ou et und oder и или 和 或 与 及")
ORDERING = _any_of("you can could please minimum maximum min max")
OTHER_LABEL = _any_of("""
    zip zip_code postcode postal_code model sku size version suite apt unit room box colou?r isbn
    username password promo_code
    código_postal modelo talla
    cep tamanho
    code_postal modèle taille
    plz postleitzahl modell* größe
    индекс* модел* размер* артикул*
    邮编 型号 尺码
""")
ENDING = _any_of("""
    end(?:s|ing)(?:_in|_with)? last_(?:four|[3-6])(?:_digits)?
    (?:termin|acab)*_(?:en|em|com|par) final
    finissant_par
    ende*_(?:auf|mit) endziffern? endung
    (?:оканчива|заканчива)[а-я]{2,8}_на последние_(?:4_|четыре_)?цифры
    尾号 尾数 后四位
""")
UNIT = _any_of("""
    (?:business_|working_)?days? hours? hrs? minutes? mins? seconds? weeks? months? years? am pm
    items? units? pieces? pcs pairs? points? times characters? letters? customers? orders percent
    inch(?:es)? lbs? pounds? oz miles? stars? x mm cm km kg g mg ml l mah [kmgt]b [kmg]?hz k?w v rpm dpi px
    días? horas? minutos? semanas? mes(?:es)? años? unidades piezas artículos puntos
    dias? anos? peças itens pontos
    jours? heures? semaines? mois ans? pièces unités articles
    (?:werk)?tag(?:en?)? stunden? minuten wochen? monat* jahr* stück punkte uhr
    дн[яей]{1,2} день час* минут* недел* месяц* год* лет шт* балл* мм см кг мл мач
    天 个 件 小时 分钟 周 月 年 日 次 克 公斤 毫 厘米 积分
""")
CURRENCY_CODE = _any_of("usd eur gbp cny rmb rub brl mxn cad aud chf jpy inr ars clp uah")
CURRENCY_WORD = _any_of("""
    (?:us_)?dollars? bucks euros? yuan yen rupees? r(?:o)?ubles? pounds_sterling quid
    dólar(?:es)? pesos?
    reais
    francs?
    franken
    руб рубл* р(?=\\.) доллар* евро юан* грн
    元(?![旦素宵]) 块钱 块(?![一-鿿]) 美元 美金 欧元 英镑 日元 港币 人民币
""")
CENTS = _any_of("cents? pence céntimos? centavos? centimes? копе[ей]*")
THOUSAND = _any_of("k thousand mil тыс\\.? тысяч* 千")
MILLION = _any_of("million* millón millones milh* млн")
PRICE = _any_of("""
    (?:sub)?total price amount fee balance costs?
    precio importe monto cuesta
    preço valor custa
    prix montant coûte
    (?:gesamt)?(?:preis|betrag|summe) gesamt kostet
    итого сумма цена стоимость стоит
    总价 总额 合计 总计 金额 价格 运费
""")
PAYING = _any_of("""
    paid pay* charg* refund* owe* spent bill* credit* worth due
    pag* cobr* reembols*
    pay[ée]* rembours* factur[ée]{2,3}
    (?:be|ge)zahlt erstatt*
    заплат* оплат* списал* верн* возврат*
    付 花了 退款 扣
""")
SEVERAL = _any_of("""
    two three both twice double each pair [23]_?[x×] [x×]_?[23] (?<![0-9.,$€£¥])[23](?=_[a-zа-я])
    dos tres ambos ambas cada
    dois duas três
    deux trois chaque chacun*
    zwei* drei* beide* je
    два две двух три трёх оба обе кажд*
    两 三 每 [23][件个]
""")
