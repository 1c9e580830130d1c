BEGIN TRANSACTION;
CREATE TABLE aliases (
    alias TEXT PRIMARY KEY,
    chat TEXT NOT NULL
);
INSERT INTO "aliases" VALUES('csv:7','501');
CREATE TABLE article_passages (
    article BIGINT NOT NULL,
    number INTEGER NOT NULL,
    title TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (article, number)
);
INSERT INTO "article_passages" VALUES(1,0,'Returns','You can return any lamp within 30 days. A return label costs $6.50.');
CREATE TABLE article_terms (
    article BIGINT NOT NULL,
    passage INTEGER NOT NULL,
    term TEXT NOT NULL,
    weight INTEGER NOT NULL,
    article_weight INTEGER NOT NULL,
    
    titled INTEGER NOT NULL
);
INSERT INTO "article_terms" VALUES(1,0,'6',531,583,0);
INSERT INTO "article_terms" VALUES(1,0,'cost',531,583,0);
INSERT INTO "article_terms" VALUES(1,0,'30',531,583,0);
INSERT INTO "article_terms" VALUES(1,0,'day',531,583,0);
INSERT INTO "article_terms" VALUES(1,0,'return',771,790,1);
INSERT INTO "article_terms" VALUES(1,0,'lamp',531,583,0);
INSERT INTO "article_terms" VALUES(1,0,'within',531,583,0);
INSERT INTO "article_terms" VALUES(1,0,'50',531,583,0);
INSERT INTO "article_terms" VALUES(1,0,'label',531,583,0);
INSERT INTO "article_terms" VALUES(1,0,'lamp return',150,0,0);
INSERT INTO "article_terms" VALUES(1,0,'lamp within',150,0,0);
INSERT INTO "article_terms" VALUES(1,0,'30 within',150,0,0);
INSERT INTO "article_terms" VALUES(1,0,'30 day',150,0,0);
INSERT INTO "article_terms" VALUES(1,0,'day return',150,0,0);
INSERT INTO "article_terms" VALUES(1,0,'label return',150,0,0);
INSERT INTO "article_terms" VALUES(1,0,'cost label',150,0,0);
INSERT INTO "article_terms" VALUES(1,0,'6 cost',150,0,0);
INSERT INTO "article_terms" VALUES(1,0,'50 6',150,0,0);
CREATE TABLE article_vocabulary (
    term TEXT PRIMARY KEY,
    passages INTEGER NOT NULL
);
INSERT INTO "article_vocabulary" VALUES('6',1);
INSERT INTO "article_vocabulary" VALUES('cost',1);
INSERT INTO "article_vocabulary" VALUES('30',1);
INSERT INTO "article_vocabulary" VALUES('day',1);
INSERT INTO "article_vocabulary" VALUES('return',1);
INSERT INTO "article_vocabulary" VALUES('lamp',1);
INSERT INTO "article_vocabulary" VALUES('within',1);
INSERT INTO "article_vocabulary" VALUES('50',1);
INSERT INTO "article_vocabulary" VALUES('label',1);
INSERT INTO "article_vocabulary" VALUES('lamp return',1);
INSERT INTO "article_vocabulary" VALUES('lamp within',1);
INSERT INTO "article_vocabulary" VALUES('30 within',1);
INSERT INTO "article_vocabulary" VALUES('30 day',1);
INSERT INTO "article_vocabulary" VALUES('day return',1);
INSERT INTO "article_vocabulary" VALUES('label return',1);
INSERT INTO "article_vocabulary" VALUES('cost label',1);
INSERT INTO "article_vocabulary" VALUES('6 cost',1);
INSERT INTO "article_vocabulary" VALUES('50 6',1);
CREATE TABLE articles (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL,
    title TEXT NOT NULL,
    
    state TEXT NOT NULL,
    added_at BIGINT NOT NULL
);
INSERT INTO "articles" VALUES(1,'returns.md','Returns','live',1798191827813829);
CREATE TABLE attachments (
    chat TEXT NOT NULL,
    message BIGINT NOT NULL,
    payload TEXT NOT NULL,
    PRIMARY KEY (chat, message)
);
CREATE TABLE cases (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat TEXT NOT NULL,
    reason TEXT NOT NULL,
    
    silent INTEGER NOT NULL DEFAULT 0,
    opened_at BIGINT NOT NULL,
    picked_up_at BIGINT,
    
    raise_at BIGINT,
    raises INTEGER NOT NULL DEFAULT 0,
    idle_at BIGINT NOT NULL,
    closed_at BIGINT,
    resolved INTEGER NOT NULL DEFAULT 0,
    rating INTEGER
);
INSERT INTO "cases" VALUES(1,'501','asked',0,1798191829609783,1798191829721030,NULL,0,1798278229721030,1798191829886320,1,5);
INSERT INTO "cases" VALUES(2,'502','asked',1,1798191830289485,NULL,1798192730289485,0,1798278230289485,NULL,0,NULL);
CREATE TABLE chats (
    chat TEXT PRIMARY KEY,
    summary TEXT NOT NULL DEFAULT '',
    
    cursor_at BIGINT,
    cursor_id BIGINT,
    generation BIGINT NOT NULL DEFAULT 0,
    summary_due_at BIGINT,
    summary_failures INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "chats" VALUES('501','Ana''s lamp came damaged.',1798191829721030,8,2,NULL,0);
INSERT INTO "chats" VALUES('502','',NULL,NULL,0,NULL,0);
CREATE TABLE claims (
    work TEXT NOT NULL,
    chat TEXT NOT NULL,
    token TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (work, chat)
);
CREATE TABLE contacts (
    chat TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    language TEXT,
    route TEXT,
    heard_at BIGINT NOT NULL
);
INSERT INTO "contacts" VALUES('501','Customer','en',NULL,1798191829992552);
INSERT INTO "contacts" VALUES('502','Customer','en',NULL,1798191830379563);
CREATE TABLE facts (
    chat TEXT NOT NULL,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    quote TEXT NOT NULL,
    at BIGINT NOT NULL,
    message BIGINT NOT NULL,
    position INTEGER NOT NULL,
    origin TEXT NOT NULL,
    remark TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (chat, kind, key)
);
INSERT INTO "facts" VALUES('501','phone','4155550134','+1 415 555 0134','My phone is +1 415 555 0134',1738574100000000,1,0,'rule','');
INSERT INTO "facts" VALUES('501','name','ana ruiz','Ana Ruiz','I''m Ana Ruiz of 12 Alder Row. Order 0071042 has a cracked shade. Write to ana@example.org',1798191828973808,2,0,'rule','');
INSERT INTO "facts" VALUES('501','order','0071042','0071042','I''m Ana Ruiz of 12 Alder Row. Order 0071042 has a cracked shade. Write to ana@example.org',1798191828973808,2,1,'rule','');
INSERT INTO "facts" VALUES('501','email','ana@example.org','ana@example.org','I''m Ana Ruiz of 12 Alder Row. Order 0071042 has a cracked shade. Write to ana@example.org',1798191828973808,2,2,'rule','');
INSERT INTO "facts" VALUES('501','order','5512','5512','And order 5512 is late',1798191829342859,4,0,'rule','');
INSERT INTO "facts" VALUES('501','detail','12 alder row','12 Alder Row','I''m Ana Ruiz of 12 Alder Row. Order 0071042 has a cracked shade. Write to ana@example.org',1798191828973808,2,-1,'model','');
INSERT INTO "facts" VALUES('502','name','李明','李明','我叫李明，订单号2026KLMN，邮箱lm@example.com',1798191830101285,11,0,'rule','');
INSERT INTO "facts" VALUES('502','order','2026klmn','2026KLMN','我叫李明，订单号2026KLMN，邮箱lm@example.com',1798191830101285,11,1,'rule','');
INSERT INTO "facts" VALUES('502','email','lm@example.com','lm@example.com','我叫李明，订单号2026KLMN，邮箱lm@example.com',1798191830101285,11,2,'rule','');
CREATE TABLE import_parts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    import_id BIGINT NOT NULL,
    chat TEXT NOT NULL,
    file TEXT NOT NULL,
    messages BIGINT NOT NULL DEFAULT 0,
    
    settled INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "import_parts" VALUES(1,1,'501','past.csv',1,1);
CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at BIGINT NOT NULL,
    finished INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "imports" VALUES(1,1798191828795929,1);
CREATE TABLE inbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL UNIQUE,
    chat TEXT NOT NULL,
    payload TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'waiting',
    attempts INTEGER NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    due_at BIGINT NOT NULL
);
INSERT INTO "inbox" VALUES(1,'123456:1000','','','done',0,1798191827657392,1798191827657392);
INSERT INTO "inbox" VALUES(2,'123456:1001','','','done',0,1798191827875183,1798191827875183);
INSERT INTO "inbox" VALUES(3,'123456:1002','','','done',0,1798191828001816,1798191828001816);
INSERT INTO "inbox" VALUES(4,'123456:1003','','','done',0,1798191828758354,1798191828758354);
INSERT INTO "inbox" VALUES(5,'123456:1004','','','done',0,1798191828847391,1798191828847391);
INSERT INTO "inbox" VALUES(6,'123456:1005','','','done',0,1798191828951272,1798191828951272);
INSERT INTO "inbox" VALUES(7,'123456:1006','','','done',0,1798191829332432,1798191829332432);
INSERT INTO "inbox" VALUES(8,'123456:1007','','','done',0,1798191829332432,1798191829332432);
INSERT INTO "inbox" VALUES(9,'123456:1008','','','done',0,1798191829332432,1798191829332432);
INSERT INTO "inbox" VALUES(10,'123456:1009','','','done',0,1798191829601290,1798191829601290);
INSERT INTO "inbox" VALUES(11,'123456:1010','','','done',0,1798191829637174,1798191829637174);
INSERT INTO "inbox" VALUES(12,'123456:1011','','','done',0,1798191829710325,1798191829710325);
INSERT INTO "inbox" VALUES(13,'123456:1012','','','done',0,1798191829793688,1798191829793688);
INSERT INTO "inbox" VALUES(14,'123456:1013','','','done',0,1798191829879774,1798191829879774);
INSERT INTO "inbox" VALUES(15,'123456:1014','','','done',0,1798191829963212,1798191829963212);
INSERT INTO "inbox" VALUES(16,'123456:1015','','','done',0,1798191829986790,1798191829986790);
INSERT INTO "inbox" VALUES(17,'123456:1016','','','done',0,1798191830094130,1798191830094130);
INSERT INTO "inbox" VALUES(18,'123456:1017','','','done',0,1798191830199734,1798191830199734);
INSERT INTO "inbox" VALUES(19,'123456:1018','','','done',0,1798191830265723,1798191830265723);
INSERT INTO "inbox" VALUES(20,'123456:1019','','','done',0,1798191830281691,1798191830281691);
INSERT INTO "inbox" VALUES(21,'123456:1021','','','done',0,1798191830366151,1798191830366151);
INSERT INTO "inbox" VALUES(22,'waiting','503','{"message":{"message_id":1,"from":{"id":503,"is_bot":false,"first_name":"Customer","language_code":"en"},"chat":{"id":503,"type":"private","first_name":"Customer"},"date":1798191830,"text":"Are you there?"}}','waiting',0,1798191830488330,1798191830488330);
CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat TEXT NOT NULL,
    at BIGINT NOT NULL,
    role TEXT NOT NULL,
    text TEXT NOT NULL,
    
    source TEXT,
    marks TEXT NOT NULL DEFAULT ''
, part BIGINT);
INSERT INTO "messages" VALUES(1,'501',1738574100000000,'customer','My phone is +1 415 555 0134',NULL,'',1);
INSERT INTO "messages" VALUES(2,'501',1798191828973808,'customer','I''m Ana Ruiz of 12 Alder Row. Order 0071042 has a cracked shade. Write to ana@example.org','telegram:123456:1','',NULL);
INSERT INTO "messages" VALUES(3,'501',1798191829265947,'agent','Reply 1.',NULL,'automatic',NULL);
INSERT INTO "messages" VALUES(4,'501',1798191829342859,'customer','And order 5512 is late','telegram:123456:3','',NULL);
INSERT INTO "messages" VALUES(5,'501',1798191829375390,'agent','Reply 2.',NULL,'automatic',NULL);
INSERT INTO "messages" VALUES(6,'501',1798191829461597,'customer','That''s not my order, 5512 was my sister''s. Do you sell bicycles?','telegram:123456:4','',NULL);
INSERT INTO "messages" VALUES(7,'501',1798191829518247,'agent','Reply 3.',NULL,'automatic',NULL);
INSERT INTO "messages" VALUES(8,'501',1798191829721030,'agent','We will send a new shade.',NULL,'',NULL);
INSERT INTO "messages" VALUES(9,'501',1798191829992552,'customer','Thanks, and one more thing about the colour of the lamp and how it looks by daylight','telegram:123456:12','',NULL);
INSERT INTO "messages" VALUES(10,'501',1798191830034859,'agent','Reply 4.',NULL,'automatic',NULL);
INSERT INTO "messages" VALUES(11,'502',1798191830101285,'customer','我叫李明，订单号2026KLMN，邮箱lm@example.com','telegram:123456:1','',NULL);
INSERT INTO "messages" VALUES(12,'502',1798191830139462,'agent','Reply 5.',NULL,'automatic',NULL);
INSERT INTO "messages" VALUES(13,'502',1798191830379563,'customer','[photo]','telegram:123456:8','',NULL);
CREATE TABLE migrations (version INTEGER PRIMARY KEY, name TEXT NOT NULL);
INSERT INTO "migrations" VALUES(1,'0001_memory.sql');
INSERT INTO "migrations" VALUES(2,'0002_queues.sql');
INSERT INTO "migrations" VALUES(3,'0003_recall.sql');
INSERT INTO "migrations" VALUES(4,'0004_imports.sql');
INSERT INTO "migrations" VALUES(5,'0005_offers.sql');
INSERT INTO "migrations" VALUES(6,'0006_desk.sql');
INSERT INTO "migrations" VALUES(7,'0007_articles.sql');
INSERT INTO "migrations" VALUES(8,'0008_orders.sql');
INSERT INTO "migrations" VALUES(9,'0009_edits_and_files.sql');
INSERT INTO "migrations" VALUES(10,'0010_limits.sql');
CREATE TABLE misses (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat TEXT NOT NULL,
    at BIGINT NOT NULL,
    question TEXT NOT NULL
);
INSERT INTO "misses" VALUES(1,'501',1798191829518247,'That''s not my order, 5512 was my sister''s. Do you sell bicycles?');
CREATE TABLE offers (
    token TEXT PRIMARY KEY,
    purpose TEXT NOT NULL,
    
    chat TEXT NOT NULL,
    payload TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
INSERT INTO "offers" VALUES('4XSUROtmVMle-bBTA6hdnA','removal','502','{"1": ["order", "2026KLMN"], "2": ["email", "lm@example.com"]}',1798278230206363);
CREATE TABLE order_loads (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at BIGINT NOT NULL,
    finished INTEGER NOT NULL DEFAULT 0,
    
    replaces INTEGER NOT NULL
);
INSERT INTO "order_loads" VALUES(1,1798191827905010,1,0);
CREATE TABLE order_tries (
    chat_hash TEXT NOT NULL,
    pair_hash TEXT NOT NULL,
    at BIGINT NOT NULL,
    
    certain INTEGER NOT NULL,
    PRIMARY KEY (chat_hash, pair_hash)
);
INSERT INTO "order_tries" VALUES('c5f49c4622f2339ff2e4653e41f22e1a','6746cc8c82f1246cc1f35e1da5afccce',1798191829366052,1);
INSERT INTO "order_tries" VALUES('c5f49c4622f2339ff2e4653e41f22e1a','6113e8fba751e7d63c60376c8a04d489',1798191829366052,1);
INSERT INTO "order_tries" VALUES('ffd33f2cca130db5c3cb2c4f33535d38','f766252c4662cf95f6fad03cfc041471',1798191830132843,1);
CREATE TABLE orders (
    key TEXT NOT NULL,
    load_id BIGINT NOT NULL,
    number TEXT NOT NULL,
    status TEXT NOT NULL,
    items TEXT NOT NULL,
    total TEXT NOT NULL,
    tracking TEXT NOT NULL,
    
    pairs TEXT NOT NULL,
    PRIMARY KEY (key, load_id)
);
INSERT INTO "orders" VALUES('0071042',1,'0071042','shipped','Wren lamp','$79.00','LP48120937','1347a59e6ca3b8096978b42349f5de4b 2e2a113f410d693a606f7a3435ebccdd');
INSERT INTO "orders" VALUES('0071043',1,'0071043','packing','Heron lamp','$149.00','','dd9dd16882edf8c6231c30da5f149543');
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT UNIQUE,
    chat TEXT NOT NULL,
    payload TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'waiting',
    attempts INTEGER NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    due_at BIGINT NOT NULL
);
INSERT INTO "outbox" VALUES(1,NULL,'','','done',0,1798191827827703,1798191827827703);
INSERT INTO "outbox" VALUES(2,NULL,'','','done',0,1798191827928285,1798191827928285);
INSERT INTO "outbox" VALUES(3,NULL,'','','done',0,1798191828696546,1798191828696546);
INSERT INTO "outbox" VALUES(4,NULL,'','','done',0,1798191828811159,1798191828811159);
INSERT INTO "outbox" VALUES(5,NULL,'','','done',0,1798191828811159,1798191828811159);
INSERT INTO "outbox" VALUES(6,NULL,'','','done',0,1798191828871195,1798191828871195);
INSERT INTO "outbox" VALUES(7,NULL,'','','done',0,1798191829265947,1798191829265947);
INSERT INTO "outbox" VALUES(8,NULL,'','','done',0,1798191829375390,1798191829375390);
INSERT INTO "outbox" VALUES(9,NULL,'','','done',0,1798191829518247,1798191829518247);
INSERT INTO "outbox" VALUES(10,NULL,'','','done',0,1798191829609783,1798191829609783);
INSERT INTO "outbox" VALUES(11,NULL,'','','done',0,1798191829609783,1798191829609783);
INSERT INTO "outbox" VALUES(12,NULL,'','','done',0,1798191829721030,1798191829721030);
INSERT INTO "outbox" VALUES(13,NULL,'','','done',0,1798191829721030,1798191829721030);
INSERT INTO "outbox" VALUES(14,NULL,'','','done',0,1798191829799857,1798191829799857);
INSERT INTO "outbox" VALUES(15,NULL,'','','done',0,1798191829799857,1798191829799857);
INSERT INTO "outbox" VALUES(16,NULL,'','','done',0,1798191829886320,1798191829886320);
INSERT INTO "outbox" VALUES(17,NULL,'','','done',0,1798191829886320,1798191829886320);
INSERT INTO "outbox" VALUES(18,NULL,'','','done',0,1798191829886320,1798191829886320);
INSERT INTO "outbox" VALUES(19,NULL,'','','done',0,1798191829970756,1798191829970756);
INSERT INTO "outbox" VALUES(20,NULL,'','','done',0,1798191829970756,1798191829970756);
INSERT INTO "outbox" VALUES(21,NULL,'','','done',0,1798191829970756,1798191829970756);
INSERT INTO "outbox" VALUES(22,NULL,'','','done',0,1798191830034859,1798191830034859);
INSERT INTO "outbox" VALUES(23,NULL,'','','done',0,1798191830139462,1798191830139462);
INSERT INTO "outbox" VALUES(24,NULL,'','','done',0,1798191830206363,1798191830206363);
INSERT INTO "outbox" VALUES(25,NULL,'','','done',0,1798191830275024,1798191830275024);
INSERT INTO "outbox" VALUES(26,NULL,'','','done',0,1798191830289485,1798191830289485);
INSERT INTO "outbox" VALUES(27,NULL,'','','done',0,1798191830289485,1798191830289485);
INSERT INTO "outbox" VALUES(28,NULL,'','','done',0,1798191830379563,1798191830379563);
INSERT INTO "outbox" VALUES(29,NULL,'','','done',0,1798191830379563,1798191830379563);
INSERT INTO "outbox" VALUES(30,NULL,'','','done',0,1798191830379563,1798191830379563);
INSERT INTO "outbox" VALUES(31,NULL,'502','{"op":"text","text":"A reply that has yet to go."}','waiting',0,1798191830488330,1798191830488330);
CREATE TABLE pace (
    key TEXT PRIMARY KEY,
    used_until BIGINT NOT NULL
);
CREATE TABLE promises (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat TEXT NOT NULL,
    text TEXT NOT NULL,
    by_staff INTEGER NOT NULL,
    due_at BIGINT NOT NULL,
    raised INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "promises" VALUES(1,'501','shade',1,1798364629799857,0);
CREATE TABLE retractions (
    chat TEXT NOT NULL,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    cause TEXT NOT NULL,
    at BIGINT NOT NULL,
    message BIGINT NOT NULL,
    PRIMARY KEY (chat, kind, key, cause)
);
INSERT INTO "retractions" VALUES('501','order','5512','disowned',1798191829461597,6);
INSERT INTO "retractions" VALUES('502','name','李明','removed',1798191830275024,4611686018427387904);
CREATE TABLE revisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat TEXT NOT NULL,
    message BIGINT NOT NULL,
    text TEXT NOT NULL
);
INSERT INTO "revisions" VALUES(1,'501',4,'And order 5521 is late');
CREATE TABLE staff_posts (
    chat TEXT NOT NULL,
    destination BIGINT NOT NULL,
    tag TEXT NOT NULL,
    message_id BIGINT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (chat, destination, tag)
);
INSERT INTO "staff_posts" VALUES('501',-100500,'card:1',3,'73b8bfb9c5a6e752');
INSERT INTO "staff_posts" VALUES('502',-100500,'card:2',10,'fbd15e5b058ef9a3');
CREATE TABLE state (
    chat TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (chat, name)
);
CREATE TABLE terms (
    chat TEXT NOT NULL,
    term TEXT NOT NULL,
    at BIGINT NOT NULL,
    message BIGINT NOT NULL,
    
    occurrences INTEGER NOT NULL,
    length INTEGER NOT NULL,
    PRIMARY KEY (chat, term, at, message)
);
INSERT INTO "terms" VALUES('501','phone',1738574100000000,1,1,5);
INSERT INTO "terms" VALUES('501','1',1738574100000000,1,1,5);
INSERT INTO "terms" VALUES('501','415',1738574100000000,1,1,5);
INSERT INTO "terms" VALUES('501','555',1738574100000000,1,1,5);
INSERT INTO "terms" VALUES('501','0134',1738574100000000,1,1,5);
INSERT INTO "terms" VALUES('501','ana',1798191828973808,2,2,13);
INSERT INTO "terms" VALUES('501','ruiz',1798191828973808,2,1,13);
INSERT INTO "terms" VALUES('501','12',1798191828973808,2,1,13);
INSERT INTO "terms" VALUES('501','alder',1798191828973808,2,1,13);
INSERT INTO "terms" VALUES('501','row',1798191828973808,2,1,13);
INSERT INTO "terms" VALUES('501','order',1798191828973808,2,1,13);
INSERT INTO "terms" VALUES('501','0071042',1798191828973808,2,1,13);
INSERT INTO "terms" VALUES('501','crack',1798191828973808,2,1,13);
INSERT INTO "terms" VALUES('501','shade',1798191828973808,2,1,13);
INSERT INTO "terms" VALUES('501','write',1798191828973808,2,1,13);
INSERT INTO "terms" VALUES('501','exampl',1798191828973808,2,1,13);
INSERT INTO "terms" VALUES('501','org',1798191828973808,2,1,13);
INSERT INTO "terms" VALUES('501','repli',1798191829265947,3,1,2);
INSERT INTO "terms" VALUES('501','1',1798191829265947,3,1,2);
INSERT INTO "terms" VALUES('501','repli',1798191829375390,5,1,2);
INSERT INTO "terms" VALUES('501','2',1798191829375390,5,1,2);
INSERT INTO "terms" VALUES('501','order',1798191829342859,4,1,3);
INSERT INTO "terms" VALUES('501','5512',1798191829342859,4,1,3);
INSERT INTO "terms" VALUES('501','late',1798191829342859,4,1,3);
INSERT INTO "terms" VALUES('501','order',1798191829461597,6,1,5);
INSERT INTO "terms" VALUES('501','5512',1798191829461597,6,1,5);
INSERT INTO "terms" VALUES('501','sister',1798191829461597,6,1,5);
INSERT INTO "terms" VALUES('501','sell',1798191829461597,6,1,5);
INSERT INTO "terms" VALUES('501','bicycl',1798191829461597,6,1,5);
INSERT INTO "terms" VALUES('501','repli',1798191829518247,7,1,2);
INSERT INTO "terms" VALUES('501','3',1798191829518247,7,1,2);
INSERT INTO "terms" VALUES('501','send',1798191829721030,8,1,3);
INSERT INTO "terms" VALUES('501','new',1798191829721030,8,1,3);
INSERT INTO "terms" VALUES('501','shade',1798191829721030,8,1,3);
INSERT INTO "terms" VALUES('501','one',1798191829992552,9,1,6);
INSERT INTO "terms" VALUES('501','thing',1798191829992552,9,1,6);
INSERT INTO "terms" VALUES('501','color',1798191829992552,9,1,6);
INSERT INTO "terms" VALUES('501','lamp',1798191829992552,9,1,6);
INSERT INTO "terms" VALUES('501','look',1798191829992552,9,1,6);
INSERT INTO "terms" VALUES('501','daylight',1798191829992552,9,1,6);
INSERT INTO "terms" VALUES('501','repli',1798191830034859,10,1,2);
INSERT INTO "terms" VALUES('501','4',1798191830034859,10,1,2);
INSERT INTO "terms" VALUES('502','2026klmn',1798191830101285,11,1,16);
INSERT INTO "terms" VALUES('502','lm:pt',1798191830101285,11,1,16);
INSERT INTO "terms" VALUES('502','exampl:pt',1798191830101285,11,1,16);
INSERT INTO "terms" VALUES('502','叫',1798191830101285,11,1,16);
INSERT INTO "terms" VALUES('502','李',1798191830101285,11,1,16);
INSERT INTO "terms" VALUES('502','明',1798191830101285,11,1,16);
INSERT INTO "terms" VALUES('502','叫李',1798191830101285,11,1,16);
INSERT INTO "terms" VALUES('502','李明',1798191830101285,11,1,16);
INSERT INTO "terms" VALUES('502','订',1798191830101285,11,1,16);
INSERT INTO "terms" VALUES('502','单',1798191830101285,11,1,16);
INSERT INTO "terms" VALUES('502','号',1798191830101285,11,1,16);
INSERT INTO "terms" VALUES('502','订单',1798191830101285,11,1,16);
INSERT INTO "terms" VALUES('502','单号',1798191830101285,11,1,16);
INSERT INTO "terms" VALUES('502','邮',1798191830101285,11,1,16);
INSERT INTO "terms" VALUES('502','箱',1798191830101285,11,1,16);
INSERT INTO "terms" VALUES('502','邮箱',1798191830101285,11,1,16);
INSERT INTO "terms" VALUES('502','repli',1798191830139462,12,1,2);
INSERT INTO "terms" VALUES('502','5',1798191830139462,12,1,2);
INSERT INTO "terms" VALUES('502','photo',1798191830379563,13,1,1);
CREATE TABLE topics (
    chat TEXT NOT NULL,
    group_id BIGINT NOT NULL,
    thread_id BIGINT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (chat, group_id)
);
INSERT INTO "topics" VALUES('501',-100500,2,'Ana Ruiz · 501');
INSERT INTO "topics" VALUES('502',-100500,9,'Customer · 502');
CREATE TABLE traffic (
    who TEXT NOT NULL,
    minute BIGINT NOT NULL,
    messages INTEGER NOT NULL,
    PRIMARY KEY (who, minute)
);
INSERT INTO "traffic" VALUES('a7dca4b3fec2ea78698a91a4',29969863,4);
INSERT INTO "traffic" VALUES('33cb56241804d9c45b186dd7',29969863,2);
CREATE TABLE usage (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at BIGINT NOT NULL,
    purpose TEXT NOT NULL,
    model TEXT NOT NULL,
    prompt_tokens BIGINT NOT NULL,
    completion_tokens BIGINT NOT NULL,
    
    estimated INTEGER NOT NULL
);
INSERT INTO "usage" VALUES(1,1798191829265947,'reply','gpt-6-luna',253,2,0);
INSERT INTO "usage" VALUES(2,1798191829375390,'reply','gpt-6-luna',316,2,0);
INSERT INTO "usage" VALUES(3,1798191829432715,'summary','memory-model',223,24,0);
INSERT INTO "usage" VALUES(4,1798191829513836,'summary','memory-model',223,24,0);
INSERT INTO "usage" VALUES(5,1798191829518247,'reply','gpt-6-luna',267,2,0);
INSERT INTO "usage" VALUES(6,1798191830034859,'reply','gpt-6-luna',303,2,0);
INSERT INTO "usage" VALUES(7,1798191830044527,'summary','memory-model',234,24,0);
INSERT INTO "usage" VALUES(8,1798191830139462,'reply','gpt-6-luna',220,2,0);
CREATE TABLE verified_orders (
    chat TEXT NOT NULL,
    key TEXT NOT NULL,
    pair TEXT NOT NULL,
    number TEXT,
    status TEXT,
    items TEXT,
    total TEXT,
    tracking TEXT,
    fetched_at BIGINT,
    PRIMARY KEY (chat, key)
);
INSERT INTO "verified_orders" VALUES('501','0071042','2e2a113f410d693a606f7a3435ebccdd',NULL,NULL,NULL,NULL,NULL,NULL);
CREATE INDEX chats_summary_due ON chats (summary_due_at) WHERE summary_due_at IS NOT NULL;
CREATE INDEX messages_in_order ON messages (chat, at, id);
CREATE UNIQUE INDEX messages_by_source ON messages (chat, source) WHERE source IS NOT NULL;
CREATE INDEX facts_in_order ON facts (chat, kind, at, message, position);
CREATE INDEX facts_by_value ON facts (kind, key);
CREATE INDEX usage_by_time ON usage (at);
CREATE INDEX inbox_waiting ON inbox (chat, id) WHERE state = 'waiting';
CREATE INDEX outbox_waiting ON outbox (chat, id) WHERE state = 'waiting';
CREATE INDEX import_parts_by_import ON import_parts (import_id);
CREATE INDEX import_parts_by_chat ON import_parts (chat);
CREATE INDEX aliases_by_chat ON aliases (chat);
CREATE INDEX offers_by_chat ON offers (chat);
CREATE UNIQUE INDEX cases_open ON cases (chat) WHERE closed_at IS NULL;
CREATE INDEX cases_by_chat ON cases (chat, id);
CREATE INDEX promises_by_chat ON promises (chat);
CREATE INDEX promises_due ON promises (due_at) WHERE raised = 0;
CREATE INDEX contacts_by_time ON contacts (heard_at);
CREATE INDEX topics_by_thread ON topics (group_id, thread_id);
CREATE INDEX staff_posts_by_message ON staff_posts (destination, message_id);
CREATE INDEX misses_by_time ON misses (at);
CREATE INDEX misses_by_chat ON misses (chat);
CREATE INDEX articles_by_source ON articles (source);
CREATE INDEX article_terms_by_term ON article_terms (term, weight, article, passage, article_weight, titled);
CREATE INDEX article_terms_by_article ON article_terms (article);
CREATE INDEX orders_by_load ON orders (load_id, key);
CREATE INDEX revisions_by_chat ON revisions (chat, id);
CREATE INDEX inbox_by_chat ON inbox (chat) WHERE state = 'aside';
CREATE INDEX outbox_by_chat ON outbox (chat) WHERE state = 'aside';
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('inbox',22);
INSERT INTO "sqlite_sequence" VALUES('articles',1);
INSERT INTO "sqlite_sequence" VALUES('outbox',31);
INSERT INTO "sqlite_sequence" VALUES('order_loads',1);
INSERT INTO "sqlite_sequence" VALUES('imports',1);
INSERT INTO "sqlite_sequence" VALUES('import_parts',1);
INSERT INTO "sqlite_sequence" VALUES('messages',13);
INSERT INTO "sqlite_sequence" VALUES('usage',8);
INSERT INTO "sqlite_sequence" VALUES('revisions',1);
INSERT INTO "sqlite_sequence" VALUES('misses',1);
INSERT INTO "sqlite_sequence" VALUES('cases',2);
INSERT INTO "sqlite_sequence" VALUES('promises',1);
COMMIT;
