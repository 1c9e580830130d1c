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
    text TEXT NOT NULL, kind TEXT NOT NULL DEFAULT 'article', gist TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (article, number)
);
INSERT INTO "article_passages" VALUES(1,0,'Returns','You can return any lamp within 30 days. A return label costs $6.50.','article','');
INSERT INTO "article_passages" VALUES(2,0,'Heron shade','price $19.00, 4 in stock','prices','Heron shade');
INSERT INTO "article_passages" VALUES(3,0,'We are closed on public holidays','We are closed on public holidays','taught','');
CREATE TABLE article_terms (
    article BIGINT NOT NULL,
    passage INTEGER NOT NULL,
    term TEXT NOT NULL,
    weight INTEGER NOT NULL,
    article_weight INTEGER NOT NULL,
    
    titled INTEGER NOT NULL
);
INSERT INTO "article_terms" VALUES(1,0,'50',531,583,0);
INSERT INTO "article_terms" VALUES(1,0,'6',531,583,0);
INSERT INTO "article_terms" VALUES(1,0,'label',531,583,0);
INSERT INTO "article_terms" VALUES(1,0,'within',531,583,0);
INSERT INTO "article_terms" VALUES(1,0,'lamp',531,583,0);
INSERT INTO "article_terms" VALUES(1,0,'return',771,790,1);
INSERT INTO "article_terms" VALUES(1,0,'cost',531,583,0);
INSERT INTO "article_terms" VALUES(1,0,'day',531,583,0);
INSERT INTO "article_terms" VALUES(1,0,'30',531,583,0);
INSERT INTO "article_terms" VALUES(1,0,'lamp return',150,0,0);
INSERT INTO "article_terms" VALUES(1,0,'lamp within',150,0,0);
INSERT INTO "article_terms" VALUES(1,0,'30 within',150,0,0);
INSERT INTO "article_terms" VALUES(1,0,'30 day',150,0,0);
INSERT INTO "article_terms" VALUES(1,0,'day return',150,0,0);
INSERT INTO "article_terms" VALUES(1,0,'label return',150,0,0);
INSERT INTO "article_terms" VALUES(1,0,'cost label',150,0,0);
INSERT INTO "article_terms" VALUES(1,0,'6 cost',150,0,0);
INSERT INTO "article_terms" VALUES(1,0,'50 6',150,0,0);
INSERT INTO "article_terms" VALUES(1,0,'=returns',2,0,1);
INSERT INTO "article_terms" VALUES(2,0,'shade',761,766,1);
INSERT INTO "article_terms" VALUES(2,0,'heron',761,766,1);
INSERT INTO "article_terms" VALUES(2,0,'heron shade',150,0,0);
INSERT INTO "article_terms" VALUES(2,0,'=heronshade',2,0,1);
INSERT INTO "article_terms" VALUES(3,0,'public',757,764,1);
INSERT INTO "article_terms" VALUES(3,0,'holiday',757,764,1);
INSERT INTO "article_terms" VALUES(3,0,'close',757,764,1);
INSERT INTO "article_terms" VALUES(3,0,'hour',625,625,1);
INSERT INTO "article_terms" VALUES(3,0,'open',625,625,1);
INSERT INTO "article_terms" VALUES(3,0,'close public',150,0,0);
INSERT INTO "article_terms" VALUES(3,0,'holiday public',150,0,0);
INSERT INTO "article_terms" VALUES(3,0,'=weareclosedonpublicholidays',2,0,1);
CREATE TABLE article_vocabulary (
    term TEXT PRIMARY KEY,
    passages INTEGER NOT NULL
);
INSERT INTO "article_vocabulary" VALUES('50',1);
INSERT INTO "article_vocabulary" VALUES('6',1);
INSERT INTO "article_vocabulary" VALUES('label',1);
INSERT INTO "article_vocabulary" VALUES('within',1);
INSERT INTO "article_vocabulary" VALUES('lamp',1);
INSERT INTO "article_vocabulary" VALUES('return',1);
INSERT INTO "article_vocabulary" VALUES('cost',1);
INSERT INTO "article_vocabulary" VALUES('day',1);
INSERT INTO "article_vocabulary" VALUES('30',1);
INSERT INTO "article_vocabulary" VALUES('lamp return',1);
INSERT INTO "article_vocabulary" VALUES('lamp within',1);
INSERT INTO "article_vocabulary" VALUES('30 within',1);
INSERT INTO "article_vocabulary" VALUES('30 day',1);
INSERT INTO "article_vocabulary" VALUES('day return',1);
INSERT INTO "article_vocabulary" VALUES('label return',1);
INSERT INTO "article_vocabulary" VALUES('cost label',1);
INSERT INTO "article_vocabulary" VALUES('6 cost',1);
INSERT INTO "article_vocabulary" VALUES('50 6',1);
INSERT INTO "article_vocabulary" VALUES('=returns',1);
INSERT INTO "article_vocabulary" VALUES('shade',1);
INSERT INTO "article_vocabulary" VALUES('heron',1);
INSERT INTO "article_vocabulary" VALUES('heron shade',1);
INSERT INTO "article_vocabulary" VALUES('=heronshade',1);
INSERT INTO "article_vocabulary" VALUES('public',1);
INSERT INTO "article_vocabulary" VALUES('holiday',1);
INSERT INTO "article_vocabulary" VALUES('close',1);
INSERT INTO "article_vocabulary" VALUES('hour',1);
INSERT INTO "article_vocabulary" VALUES('open',1);
INSERT INTO "article_vocabulary" VALUES('close public',1);
INSERT INTO "article_vocabulary" VALUES('holiday public',1);
INSERT INTO "article_vocabulary" VALUES('=weareclosedonpublicholidays',1);
CREATE TABLE articles (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL,
    title TEXT NOT NULL,
    
    state TEXT NOT NULL,
    added_at BIGINT NOT NULL
, kind TEXT NOT NULL DEFAULT 'article', taught_on TEXT NOT NULL DEFAULT '', last_day TEXT NOT NULL DEFAULT '', ends_at BIGINT);
INSERT INTO "articles" VALUES(1,'returns.md','Returns','live',1798585412671998,'article','','',NULL);
INSERT INTO "articles" VALUES(2,'product:heron-shade','Heron shade','live',1798585440430967,'product','','',NULL);
INSERT INTO "articles" VALUES(3,'taught:1','We are closed on public holidays','live',1798585440656661,'article','2026-12-29','',NULL);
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
, about TEXT NOT NULL DEFAULT '', urgent INTEGER NOT NULL DEFAULT 0, owner TEXT NOT NULL DEFAULT '');
INSERT INTO "cases" VALUES(1,'501','asked',0,1798585434705898,1798585435329966,NULL,0,1798671835329966,1798585436328844,1,5,'',0,'Staff');
INSERT INTO "cases" VALUES(2,'502','asked',1,1798585439181259,NULL,1798586339181259,0,1798671839181259,NULL,0,NULL,'',0,'');
INSERT INTO "cases" VALUES(3,'505','change',1,1798585444344741,1798585445652434,NULL,0,1798671845652434,NULL,0,NULL,'Change the address of order 0071043',0,'Staff');
CREATE TABLE chats (
    chat TEXT PRIMARY KEY,
    summary TEXT NOT NULL DEFAULT '',
    
    cursor_at BIGINT,
    cursor_id BIGINT,
    generation BIGINT NOT NULL DEFAULT 0,
    summary_due_at BIGINT,
    summary_failures INTEGER NOT NULL DEFAULT 0
, mentions_missing INTEGER NOT NULL DEFAULT 0);
INSERT INTO "chats" VALUES('501','Ana''s lamp came damaged.',1798585435452758,8,2,NULL,0,0);
INSERT INTO "chats" VALUES('502','',NULL,NULL,0,NULL,0,0);
INSERT INTO "chats" VALUES('505','Ana''s lamp came damaged.',1798585443904414,18,0,NULL,0,0);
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
, unanswered_at BIGINT);
INSERT INTO "contacts" VALUES('501','Customer','en',NULL,1798585437138466,NULL);
INSERT INTO "contacts" VALUES('502','Customer','en',NULL,1798585439473520,1798585439473520);
INSERT INTO "contacts" VALUES('505','Customer','en',NULL,1798585443155082,NULL);
CREATE TABLE embeddings (
    model TEXT NOT NULL,
    
    digest TEXT NOT NULL,
    dimensions INTEGER NOT NULL,
    
    vector TEXT NOT NULL,
    PRIMARY KEY (digest, model)
);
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
    remark TEXT NOT NULL DEFAULT '', rank INTEGER NOT NULL DEFAULT 3,
    PRIMARY KEY (chat, kind, key)
);
INSERT INTO "facts" VALUES('501','phone','4155550134','+1 415 555 0134','My phone is +1 415 555 0134',1738574100000000,1,0,'rule','',3);
INSERT INTO "facts" VALUES('501','email','ana@example.org','ana@example.org','I''m Ana Ruiz of 12 Alder Row. Order 0071042 has a cracked shade. Write to ana@example.org',1798585427750768,2,2,'rule','',3);
INSERT INTO "facts" VALUES('501','name','ana ruiz','Ana Ruiz','I''m Ana Ruiz of 12 Alder Row. Order 0071042 has a cracked shade. Write to ana@example.org',1798585427750768,2,0,'rule','',3);
INSERT INTO "facts" VALUES('501','order','0071042','0071042','I''m Ana Ruiz of 12 Alder Row. Order 0071042 has a cracked shade. Write to ana@example.org',1798585427750768,2,1,'rule','',3);
INSERT INTO "facts" VALUES('501','order','5512','5512','And order 5512 is late',1798585433245631,4,0,'rule','',3);
INSERT INTO "facts" VALUES('501','detail','12 alder row','12 Alder Row','I''m Ana Ruiz of 12 Alder Row. Order 0071042 has a cracked shade. Write to ana@example.org',1798585427750768,2,-1000,'model','',1);
INSERT INTO "facts" VALUES('502','email','lm@example.com','lm@example.com','我叫李明，订单号2026KLMN，邮箱lm@example.com',1798585438181384,11,2,'rule','',3);
INSERT INTO "facts" VALUES('502','name','李明','李明','我叫李明，订单号2026KLMN，邮箱lm@example.com',1798585438181384,11,0,'rule','',3);
INSERT INTO "facts" VALUES('502','order','2026klmn','2026KLMN','我叫李明，订单号2026KLMN，邮箱lm@example.com',1798585438181384,11,1,'rule','',3);
INSERT INTO "facts" VALUES('505','email','bo@example.org','bo@example.org','where is order 0071043? bo@example.org',1798585441336790,14,1,'rule','',3);
INSERT INTO "facts" VALUES('505','order','0071043','0071043','where is order 0071043? bo@example.org',1798585441336790,14,0,'rule','',3);
INSERT INTO "facts" VALUES('505','detail','9 elm street','9 Elm Street','i moved, send it to 9 Elm Street',1798585443155082,17,-1000,'model','',1);
INSERT INTO "facts" VALUES('505','name','bo lind','Bo Lind','/fact name Bo Lind',1798585444947529,0,0,'staff','',3);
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
INSERT INTO "imports" VALUES(1,1798585426939436,1);
CREATE TABLE inbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL UNIQUE,
    chat TEXT NOT NULL,
    payload TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'waiting',
    attempts INTEGER NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    due_at BIGINT NOT NULL
, wait_started_at BIGINT NOT NULL DEFAULT 0);
INSERT INTO "inbox" VALUES(1,'123456:1000:19883684','','','done',0,1798585411628466,1798585411628466,1798585411628466);
INSERT INTO "inbox" VALUES(2,'123456:1001:be9e8524','','','done',0,1798585413021398,1798585413021398,1798585413021398);
INSERT INTO "inbox" VALUES(3,'123456:1002:5558a180','','','done',0,1798585414464405,1798585414464405,1798585414464405);
INSERT INTO "inbox" VALUES(4,'123456:1003:e631301b','','','done',0,1798585426550252,1798585426550252,1798585426550252);
INSERT INTO "inbox" VALUES(5,'123456:1004:2ddc0f5e','','','done',0,1798585427315753,1798585427315753,1798585427315753);
INSERT INTO "inbox" VALUES(6,'123456:1005:68771dc5','','','done',0,1798585427690034,1798585427690034,1798585427690034);
INSERT INTO "inbox" VALUES(7,'123456:1006:f28cd2dd','','','done',0,1798585433190238,1798585433190238,1798585433190238);
INSERT INTO "inbox" VALUES(8,'123456:1007:9c5d0df8','','','done',0,1798585433190238,1798585433190238,1798585433190238);
INSERT INTO "inbox" VALUES(9,'123456:1008:8dbc709','','','done',0,1798585433190238,1798585433190238,1798585433190238);
INSERT INTO "inbox" VALUES(10,'123456:1009:379c0e7e','','','done',0,1798585434633115,1798585434633115,1798585434633115);
INSERT INTO "inbox" VALUES(11,'123456:1010:45cc5cbc','','','done',0,1798585434964430,1798585434964430,1798585434964430);
INSERT INTO "inbox" VALUES(12,'123456:1011:36f33ce8','','','done',0,1798585435205300,1798585435205300,1798585435205300);
INSERT INTO "inbox" VALUES(13,'123456:1012:a2f6cbcf','','','done',0,1798585435687096,1798585435687096,1798585435687096);
INSERT INTO "inbox" VALUES(14,'123456:1013:da6beff0','','','done',0,1798585436266040,1798585436266040,1798585436266040);
INSERT INTO "inbox" VALUES(15,'123456:1014:3c08806e','','','done',0,1798585436726109,1798585436726109,1798585436726109);
INSERT INTO "inbox" VALUES(16,'123456:1015:cecd0905','','','done',0,1798585437061427,1798585437061427,1798585437061427);
INSERT INTO "inbox" VALUES(17,'123456:1016:9d5e3516','','','done',0,1798585438038414,1798585438038414,1798585438038414);
INSERT INTO "inbox" VALUES(18,'123456:1017:73cdb9db','','','done',0,1798585438768717,1798585438768717,1798585438768717);
INSERT INTO "inbox" VALUES(19,'123456:1018:6f1cb2ab','','','done',0,1798585438984666,1798585438984666,1798585438984666);
INSERT INTO "inbox" VALUES(20,'123456:1019:db326cf5','','','done',0,1798585439156434,1798585439156434,1798585439156434);
INSERT INTO "inbox" VALUES(21,'123456:1021:43fc8d46','','','done',0,1798585439345392,1798585439345392,1798585439345392);
INSERT INTO "inbox" VALUES(22,'123456:1022:6548cf61','','','done',0,1798585440024362,1798585440024362,1798585440024362);
INSERT INTO "inbox" VALUES(23,'123456:1023:a9dd8e2b','','','done',0,1798585440626425,1798585440626425,1798585440626425);
INSERT INTO "inbox" VALUES(24,'123456:1024:47ae23d0','','','done',0,1798585441073702,1798585441073702,1798585441073702);
INSERT INTO "inbox" VALUES(25,'123456:1025:b8046877','','','done',0,1798585441278022,1798585441278022,1798585441278022);
INSERT INTO "inbox" VALUES(26,'123456:1026:7ea9b7b5','','','done',0,1798585442652409,1798585442652409,1798585442652409);
INSERT INTO "inbox" VALUES(27,'123456:1027:92ac56fe','','','done',0,1798585443033862,1798585443033862,1798585443033862);
INSERT INTO "inbox" VALUES(28,'123456:1028:95ba3883','','','done',0,1798585444152883,1798585444152883,1798585444152883);
INSERT INTO "inbox" VALUES(29,'123456:1029:e2869e58','','','done',0,1798585444581304,1798585444581304,1798585444581304);
INSERT INTO "inbox" VALUES(30,'123456:1030:eb7430b3','','','done',0,1798585444721037,1798585444721037,1798585444721037);
INSERT INTO "inbox" VALUES(31,'123456:1031:b38cd777','','','done',0,1798585445142172,1798585445142172,1798585445142172);
INSERT INTO "inbox" VALUES(32,'123456:1032:550ce1c3','','','done',0,1798585445330110,1798585445330110,1798585445330110);
INSERT INTO "inbox" VALUES(33,'123456:1033:6436cc01','','','done',0,1798585445517073,1798585445517073,1798585445517073);
INSERT INTO "inbox" VALUES(34,'waiting','503','{"message":{"message_id":1,"from":{"id":503,"is_bot":false,"first_name":"Customer","language_code":"en"},"chat":{"id":503,"type":"private","first_name":"Customer"},"date":1798585445,"text":"Are you there?"}}','waiting',0,1798585445933163,1798585445933163,1798585445933163);
CREATE TABLE mentions (
    chat TEXT NOT NULL,
    at BIGINT NOT NULL,
    message BIGINT NOT NULL,
    position INTEGER NOT NULL,
    kind TEXT NOT NULL,
    
    key TEXT,
    value TEXT NOT NULL,
    quote TEXT NOT NULL,
    origin TEXT NOT NULL,
    rank INTEGER NOT NULL,
    
    corrects INTEGER NOT NULL,
    
    disowns TEXT
, label TEXT NOT NULL DEFAULT '');
INSERT INTO "mentions" VALUES('501',1738574100000000,1,0,'phone','4155550134','+1 415 555 0134','My phone is +1 415 555 0134','rule',3,0,NULL,'');
INSERT INTO "mentions" VALUES('501',1798585427750768,2,0,'name','ana ruiz','Ana Ruiz','I''m Ana Ruiz of 12 Alder Row. Order 0071042 has a cracked shade. Write to ana@example.org','rule',3,0,NULL,'');
INSERT INTO "mentions" VALUES('501',1798585427750768,2,1,'order','0071042','0071042','I''m Ana Ruiz of 12 Alder Row. Order 0071042 has a cracked shade. Write to ana@example.org','rule',3,0,NULL,'');
INSERT INTO "mentions" VALUES('501',1798585427750768,2,2,'email','ana@example.org','ana@example.org','I''m Ana Ruiz of 12 Alder Row. Order 0071042 has a cracked shade. Write to ana@example.org','rule',3,0,NULL,'');
INSERT INTO "mentions" VALUES('501',1798585433245631,4,0,'order','5512','5512','And order 5512 is late','rule',3,0,NULL,'');
INSERT INTO "mentions" VALUES('501',1798585427750768,2,-1000,'detail','12 alder row','12 Alder Row','I''m Ana Ruiz of 12 Alder Row. Order 0071042 has a cracked shade. Write to ana@example.org','model',1,0,NULL,'');
INSERT INTO "mentions" VALUES('501',1798585433781011,6,0,'order',NULL,'','','rule',3,0,'5512','');
INSERT INTO "mentions" VALUES('502',1798585438181384,11,0,'name','李明','李明','我叫李明，订单号2026KLMN，邮箱lm@example.com','rule',3,0,NULL,'');
INSERT INTO "mentions" VALUES('502',1798585438181384,11,1,'order','2026klmn','2026KLMN','我叫李明，订单号2026KLMN，邮箱lm@example.com','rule',3,0,NULL,'');
INSERT INTO "mentions" VALUES('502',1798585438181384,11,2,'email','lm@example.com','lm@example.com','我叫李明，订单号2026KLMN，邮箱lm@example.com','rule',3,0,NULL,'');
INSERT INTO "mentions" VALUES('505',1798585441336790,14,0,'order','0071043','0071043','where is order 0071043? bo@example.org','rule',3,0,NULL,'');
INSERT INTO "mentions" VALUES('505',1798585441336790,14,1,'email','bo@example.org','bo@example.org','where is order 0071043? bo@example.org','rule',3,0,NULL,'');
INSERT INTO "mentions" VALUES('505',1798585443155082,17,-1000,'detail','9 elm street','9 Elm Street','i moved, send it to 9 Elm Street','model',1,0,NULL,'address');
INSERT INTO "mentions" VALUES('505',1798585444947529,0,0,'name','bo lind','Bo Lind','/fact name Bo Lind','staff',3,0,NULL,'');
CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat TEXT NOT NULL,
    at BIGINT NOT NULL,
    role TEXT NOT NULL,
    text TEXT NOT NULL,
    
    source TEXT,
    marks TEXT NOT NULL DEFAULT ''
, part BIGINT, author TEXT NOT NULL DEFAULT '');
INSERT INTO "messages" VALUES(1,'501',1738574100000000,'customer','My phone is +1 415 555 0134',NULL,'',1,'');
INSERT INTO "messages" VALUES(2,'501',1798585427750768,'customer','I''m Ana Ruiz of 12 Alder Row. Order 0071042 has a cracked shade. Write to ana@example.org','telegram:123456:1','',NULL,'');
INSERT INTO "messages" VALUES(3,'501',1798585432992891,'agent','Reply 1.',NULL,'automatic',NULL,'');
INSERT INTO "messages" VALUES(4,'501',1798585433245631,'customer','And order 5512 is late','telegram:123456:3','',NULL,'');
INSERT INTO "messages" VALUES(5,'501',1798585433485557,'agent','Reply 2.',NULL,'automatic',NULL,'');
INSERT INTO "messages" VALUES(6,'501',1798585433781011,'customer','That''s not my order, 5512 was my sister''s. Do you sell bicycles?','telegram:123456:4','',NULL,'');
INSERT INTO "messages" VALUES(7,'501',1798585434413994,'agent','Reply 3.',NULL,'automatic',NULL,'');
INSERT INTO "messages" VALUES(8,'501',1798585435452758,'agent','We will send a new shade.','staff:-100500:4:1798585435:text0','',NULL,'Staff');
INSERT INTO "messages" VALUES(9,'501',1798585437138466,'customer','Thanks, and one more thing about the colour of the lamp and how it looks by daylight','telegram:123456:12','',NULL,'');
INSERT INTO "messages" VALUES(10,'501',1798585437785870,'agent','Reply 4.',NULL,'automatic',NULL,'');
INSERT INTO "messages" VALUES(11,'502',1798585438181384,'customer','我叫李明，订单号2026KLMN，邮箱lm@example.com','telegram:123456:1','',NULL,'');
INSERT INTO "messages" VALUES(12,'502',1798585438649106,'agent','Reply 5.',NULL,'automatic',NULL,'');
INSERT INTO "messages" VALUES(13,'502',1798585439473520,'customer','[photo]','telegram:123456:8','',NULL,'');
INSERT INTO "messages" VALUES(14,'505',1798585441336790,'customer','where is order 0071043? bo@example.org','telegram:123456:1','',NULL,'');
INSERT INTO "messages" VALUES(15,'505',1798585442518486,'agent','Reply 6.',NULL,'automatic',NULL,'');
INSERT INTO "messages" VALUES(16,'505',1798585442756408,'agent','I will write to you here when order 0071043 ships.',NULL,'automatic',NULL,'');
INSERT INTO "messages" VALUES(17,'505',1798585443155082,'customer','i moved, send it to 9 Elm Street','telegram:123456:4','',NULL,'');
INSERT INTO "messages" VALUES(18,'505',1798585443904414,'agent','I will ask our team.

This is what I will ask our staff:
Change the address of order 0071043: “9 Elm Street”
Nothing is passed on until you confirm.',NULL,'automatic',NULL,'');
INSERT INTO "messages" VALUES(19,'505',1798585444344741,'agent','Our staff have your request, and will answer you here. Until they do, the order stays as it is.',NULL,'automatic',NULL,'');
INSERT INTO "messages" VALUES(20,'505',1798585445755519,'agent','One moment, Bo.','staff:-100500:21:1798585445:text0','',NULL,'Staff');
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
INSERT INTO "migrations" VALUES(11,'0011_fact_ranks.sql');
INSERT INTO "migrations" VALUES(12,'0012_wait_starts.sql');
INSERT INTO "migrations" VALUES(13,'0013_order_tracking.sql');
INSERT INTO "migrations" VALUES(14,'0014_mentions.sql');
INSERT INTO "migrations" VALUES(15,'0015_products_and_embeddings.sql');
INSERT INTO "migrations" VALUES(16,'0016_case_subjects.sql');
INSERT INTO "migrations" VALUES(17,'0017_cached_tokens.sql');
INSERT INTO "migrations" VALUES(18,'0018_order_shapes.sql');
INSERT INTO "migrations" VALUES(19,'0019_sites.sql');
INSERT INTO "migrations" VALUES(20,'0020_whole_orders.sql');
INSERT INTO "migrations" VALUES(21,'0021_labels.sql');
INSERT INTO "migrations" VALUES(22,'0022_owners_and_priorities.sql');
INSERT INTO "migrations" VALUES(23,'0023_watches_and_requests.sql');
INSERT INTO "migrations" VALUES(24,'0024_sent_messages.sql');
INSERT INTO "migrations" VALUES(25,'0025_saved_replies.sql');
INSERT INTO "migrations" VALUES(26,'0026_translations.sql');
INSERT INTO "migrations" VALUES(27,'0027_sync.sql');
INSERT INTO "migrations" VALUES(28,'0028_traces.sql');
INSERT INTO "migrations" VALUES(29,'0029_teaching.sql');
CREATE TABLE misses (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat TEXT NOT NULL,
    at BIGINT NOT NULL,
    question TEXT NOT NULL
, taught INTEGER NOT NULL DEFAULT 0);
INSERT INTO "misses" VALUES(1,'501',1798585434413994,'That''s not my order, 5512 was my sister''s. Do you sell bicycles?',0);
CREATE TABLE offers (
    token TEXT PRIMARY KEY,
    purpose TEXT NOT NULL,
    
    chat TEXT NOT NULL,
    payload TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
INSERT INTO "offers" VALUES('J8aJ6Vht1NYPr0vpZoPSBA','removal','502','{"1": ["order", "2026KLMN"], "2": ["email", "lm@example.com"]}',1798671838864309);
INSERT INTO "offers" VALUES('wkVi24G6FaJJk7AMd1CeSQ','watch','505','{"key": "0071043"}',1830121442756408);
INSERT INTO "offers" VALUES('SFT1h-V9IHQnmn8QijNQxQ','decide_request','505','{"request": 1}',1830121444344741);
CREATE TABLE order_loads (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at BIGINT NOT NULL,
    finished INTEGER NOT NULL DEFAULT 0,
    
    replaces INTEGER NOT NULL
, reports_tracking INTEGER NOT NULL DEFAULT 1, shapes TEXT, synced INTEGER NOT NULL DEFAULT 0, synced_since BIGINT);
INSERT INTO "order_loads" VALUES(1,1798585414156070,1,0,1,'0000000',0,NULL);
CREATE TABLE order_requests (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat TEXT NOT NULL,
    key TEXT NOT NULL,
    number TEXT NOT NULL,
    kind TEXT NOT NULL,
    detail TEXT NOT NULL,
    state TEXT NOT NULL,
    
    at BIGINT NOT NULL
);
INSERT INTO "order_requests" VALUES(1,'505','0071043','0071043','address','9 Elm Street','open',1798585444344741);
CREATE TABLE order_terms (
    key TEXT NOT NULL,
    load_id BIGINT NOT NULL,
    term TEXT NOT NULL,
    PRIMARY KEY (key, load_id, term)
);
INSERT INTO "order_terms" VALUES('0071042',1,'17b32d0ecccc48944a0b27d77a44c199');
INSERT INTO "order_terms" VALUES('0071042',1,'p2af3ebb99db62e0b0f114dbce162c05f');
INSERT INTO "order_terms" VALUES('0071043',1,'b010f3ed621d1aace022eeb079c6ac25');
CREATE TABLE order_tries (
    chat_hash TEXT NOT NULL,
    pair_hash TEXT NOT NULL,
    at BIGINT NOT NULL,
    
    certain INTEGER NOT NULL,
    PRIMARY KEY (chat_hash, pair_hash)
);
INSERT INTO "order_tries" VALUES('c5f49c4622f2339ff2e4653e41f22e1a','6746cc8c82f1246cc1f35e1da5afccce',1798585433364489,1);
INSERT INTO "order_tries" VALUES('c5f49c4622f2339ff2e4653e41f22e1a','6113e8fba751e7d63c60376c8a04d489',1798585433364489,1);
INSERT INTO "order_tries" VALUES('ffd33f2cca130db5c3cb2c4f33535d38','f766252c4662cf95f6fad03cfc041471',1798585438487933,1);
CREATE TABLE order_watches (
    chat TEXT NOT NULL,
    key TEXT NOT NULL,
    number TEXT NOT NULL,
    at BIGINT NOT NULL,
    
    due INTEGER NOT NULL DEFAULT 1,
    PRIMARY KEY (chat, key)
);
INSERT INTO "order_watches" VALUES('505','0071043','0071043',1798585442756408,0);
CREATE TABLE orders (
    key TEXT NOT NULL,
    load_id BIGINT NOT NULL,
    number TEXT NOT NULL,
    status TEXT NOT NULL,
    items TEXT NOT NULL,
    total TEXT NOT NULL,
    tracking TEXT NOT NULL,
    
    pairs TEXT NOT NULL, progress TEXT NOT NULL DEFAULT '', store_id TEXT, placed_at BIGINT, read_at BIGINT,
    PRIMARY KEY (key, load_id)
);
INSERT INTO "orders" VALUES('0071042',1,'0071042','shipped','Wren lamp','$79.00','LP48120937','1347a59e6ca3b8096978b42349f5de4b 2e2a113f410d693a606f7a3435ebccdd','{"shipments":[{"tracking":"LP48120937"}]}',NULL,NULL,1798585414047445);
INSERT INTO "orders" VALUES('0071043',1,'0071043','packing','Heron lamp','$149.00','','dd9dd16882edf8c6231c30da5f149543','{}',NULL,NULL,1798585414047445);
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT UNIQUE,
    chat TEXT NOT NULL,
    payload TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'waiting',
    attempts INTEGER NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    due_at BIGINT NOT NULL
, wait_started_at BIGINT NOT NULL DEFAULT 0, priority INTEGER, failed INTEGER NOT NULL DEFAULT 0, untranslated INTEGER NOT NULL DEFAULT 0);
INSERT INTO "outbox" VALUES(1,NULL,'','','done',0,1798585412768514,1798585412768514,1798585412768514,NULL,0,0);
INSERT INTO "outbox" VALUES(2,NULL,'','','done',0,1798585414290825,1798585414290825,1798585414290825,NULL,0,0);
INSERT INTO "outbox" VALUES(3,NULL,'','','done',0,1798585426348435,1798585426348435,1798585426348435,NULL,0,0);
INSERT INTO "outbox" VALUES(4,NULL,'','','done',0,1798585427033185,1798585427033185,1798585427033185,NULL,0,0);
INSERT INTO "outbox" VALUES(5,NULL,'','','done',0,1798585427033185,1798585427033185,1798585427033185,NULL,0,0);
INSERT INTO "outbox" VALUES(6,NULL,'','','done',0,1798585427559008,1798585427559008,1798585427559008,NULL,0,0);
INSERT INTO "outbox" VALUES(7,NULL,'','','done',0,1798585432992891,1798585432992891,1798585432992891,NULL,0,0);
INSERT INTO "outbox" VALUES(8,NULL,'','','done',0,1798585433485557,1798585433485557,1798585433485557,NULL,0,0);
INSERT INTO "outbox" VALUES(9,NULL,'','','done',0,1798585434413994,1798585434413994,1798585434413994,NULL,0,0);
INSERT INTO "outbox" VALUES(10,NULL,'','','done',0,1798585434705898,1798585434705898,1798585434705898,2,0,0);
INSERT INTO "outbox" VALUES(11,NULL,'','','done',0,1798585434705898,1798585434705898,1798585434705898,NULL,0,0);
INSERT INTO "outbox" VALUES(12,NULL,'','','done',0,1798585435329966,1798585435329966,1798585435329966,NULL,0,0);
INSERT INTO "outbox" VALUES(13,NULL,'','','done',0,1798585435452758,1798585435452758,1798585435452758,4,0,0);
INSERT INTO "outbox" VALUES(14,NULL,'','','done',0,1798585435822743,1798585435822743,1798585435822743,4,0,0);
INSERT INTO "outbox" VALUES(15,NULL,'','','done',0,1798585435822743,1798585435822743,1798585435822743,0,0,0);
INSERT INTO "outbox" VALUES(16,NULL,'','','done',0,1798585435875883,1798585435875883,1798585435875883,4,0,0);
INSERT INTO "outbox" VALUES(17,NULL,'','','done',0,1798585436328844,1798585436328844,1798585436328844,4,0,0);
INSERT INTO "outbox" VALUES(18,NULL,'','','done',0,1798585436328844,1798585436328844,1798585436328844,NULL,0,0);
INSERT INTO "outbox" VALUES(19,NULL,'','','done',0,1798585436328844,1798585436328844,1798585436328844,0,0,0);
INSERT INTO "outbox" VALUES(20,NULL,'','','done',0,1798585436373783,1798585436373783,1798585436373783,4,0,0);
INSERT INTO "outbox" VALUES(21,NULL,'','','done',0,1798585436860368,1798585436860368,1798585436860368,NULL,0,0);
INSERT INTO "outbox" VALUES(22,NULL,'','','done',0,1798585436860368,1798585436860368,1798585436860368,4,0,0);
INSERT INTO "outbox" VALUES(23,NULL,'','','done',0,1798585436860368,1798585436860368,1798585436860368,NULL,0,0);
INSERT INTO "outbox" VALUES(24,NULL,'','','done',0,1798585437785870,1798585437785870,1798585437785870,NULL,0,0);
INSERT INTO "outbox" VALUES(25,NULL,'','','done',0,1798585438649106,1798585438649106,1798585438649106,NULL,0,0);
INSERT INTO "outbox" VALUES(26,NULL,'','','done',0,1798585438864309,1798585438864309,1798585438864309,NULL,0,0);
INSERT INTO "outbox" VALUES(27,NULL,'','','done',0,1798585439052394,1798585439052394,1798585439052394,NULL,0,0);
INSERT INTO "outbox" VALUES(28,NULL,'','','done',0,1798585439181259,1798585439181259,1798585439181259,2,0,0);
INSERT INTO "outbox" VALUES(29,NULL,'','','done',0,1798585439181259,1798585439181259,1798585439181259,NULL,0,0);
INSERT INTO "outbox" VALUES(30,NULL,'','','done',0,1798585439473520,1798585439473520,1798585439473520,4,0,0);
INSERT INTO "outbox" VALUES(31,NULL,'','','done',0,1798585439473520,1798585439473520,1798585439473520,3,0,0);
INSERT INTO "outbox" VALUES(32,NULL,'','','done',0,1798585439473520,1798585439473520,1798585439473520,3,0,0);
INSERT INTO "outbox" VALUES(33,NULL,'','','done',0,1798585439541315,1798585439541315,1798585439541315,4,0,0);
INSERT INTO "outbox" VALUES(34,NULL,'','','done',0,1798585440456067,1798585440456067,1798585440456067,NULL,0,0);
INSERT INTO "outbox" VALUES(35,NULL,'','','done',0,1798585440656661,1798585440656661,1798585440656661,NULL,0,0);
INSERT INTO "outbox" VALUES(36,NULL,'','','done',0,1798585441148977,1798585441148977,1798585441148977,NULL,0,0);
INSERT INTO "outbox" VALUES(37,NULL,'','','done',0,1798585442518486,1798585442518486,1798585442518486,NULL,0,0);
INSERT INTO "outbox" VALUES(38,NULL,'','','done',0,1798585442756408,1798585442756408,1798585442756408,NULL,0,0);
INSERT INTO "outbox" VALUES(39,NULL,'','','done',0,1798585442756408,1798585442756408,1798585442756408,NULL,0,0);
INSERT INTO "outbox" VALUES(40,NULL,'','','done',0,1798585443904414,1798585443904414,1798585443904414,NULL,0,0);
INSERT INTO "outbox" VALUES(41,NULL,'','','done',0,1798585444344741,1798585444344741,1798585444344741,NULL,0,0);
INSERT INTO "outbox" VALUES(42,NULL,'','','done',0,1798585444344741,1798585444344741,1798585444344741,2,0,0);
INSERT INTO "outbox" VALUES(43,NULL,'','','done',0,1798585444344741,1798585444344741,1798585444344741,2,0,0);
INSERT INTO "outbox" VALUES(44,NULL,'','','done',0,1798585444344741,1798585444344741,1798585444344741,0,0,0);
INSERT INTO "outbox" VALUES(45,NULL,'','','done',0,1798585444344741,1798585444344741,1798585444344741,NULL,0,0);
INSERT INTO "outbox" VALUES(46,NULL,'','','done',0,1798585444947529,1798585444947529,1798585444947529,4,0,0);
INSERT INTO "outbox" VALUES(47,NULL,'','','done',0,1798585444947529,1798585444947529,1798585444947529,0,0,0);
INSERT INTO "outbox" VALUES(48,NULL,'','','done',0,1798585444998853,1798585444998853,1798585444998853,4,0,0);
INSERT INTO "outbox" VALUES(49,NULL,'','','done',0,1798585445353023,1798585445353023,1798585445353023,0,0,0);
INSERT INTO "outbox" VALUES(50,NULL,'','','done',0,1798585445353023,1798585445353023,1798585445353023,4,0,0);
INSERT INTO "outbox" VALUES(51,NULL,'','','done',0,1798585445652434,1798585445652434,1798585445652434,NULL,0,0);
INSERT INTO "outbox" VALUES(52,NULL,'','','done',0,1798585445755519,1798585445755519,1798585445755519,4,0,0);
INSERT INTO "outbox" VALUES(53,NULL,'502','{"op":"text","text":"A reply that has yet to go."}','waiting',0,1798585445933163,1798585445933163,1798585445933163,NULL,0,0);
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
INSERT INTO "promises" VALUES(1,'501','shade',1,1798758235822743,0);
CREATE TABLE proven_contacts (
    chat TEXT NOT NULL,
    contact TEXT NOT NULL,
    proof TEXT NOT NULL,
    at BIGINT NOT NULL,
    PRIMARY KEY (chat, contact)
);
INSERT INTO "proven_contacts" VALUES('505','b010f3ed621d1aace022eeb079c6ac25','staff',1798585445353023);
CREATE TABLE retractions (
    chat TEXT NOT NULL,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    cause TEXT NOT NULL,
    at BIGINT NOT NULL,
    message BIGINT NOT NULL,
    PRIMARY KEY (chat, kind, key, cause)
);
INSERT INTO "retractions" VALUES('501','order','5512','disowned',1798585433781011,6);
INSERT INTO "retractions" VALUES('502','name','李明','removed',1798585439052394,4611686018427387904);
CREATE TABLE reviewed_messages (
    chat TEXT NOT NULL,
    message BIGINT NOT NULL,
    
    suggestion BIGINT,
    PRIMARY KEY (chat, message)
);
CREATE TABLE revisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat TEXT NOT NULL,
    message BIGINT NOT NULL,
    text TEXT NOT NULL
);
INSERT INTO "revisions" VALUES(1,'501',4,'And order 5521 is late');
CREATE TABLE saved_replies (
    name TEXT PRIMARY KEY,
    text TEXT NOT NULL
);
INSERT INTO "saved_replies" VALUES('sorry','Sorry, {name}!');
CREATE TABLE sent_messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat TEXT NOT NULL,
    origin TEXT NOT NULL,
    command TEXT NOT NULL,
    wording TEXT NOT NULL,
    files TEXT NOT NULL,
    unsent BIGINT NOT NULL DEFAULT 0,
    copies TEXT NOT NULL DEFAULT '{}',
    UNIQUE (chat, origin)
);
INSERT INTO "sent_messages" VALUES(1,'501','-100500:4:1798585435','','1d15066a9c43086d','4f53cda18c2baa0c',0,'{"text0": {"message_id": 9, "route": null, "digest": "1d15066a9c43086d"}}');
INSERT INTO "sent_messages" VALUES(3,'505','-100500:21:1798585445','','b61c825b58325583','4f53cda18c2baa0c',0,'{"text0": {"message_id": 7, "route": null, "digest": "b61c825b58325583"}}');
CREATE TABLE site_pages (
    site TEXT NOT NULL,
    source TEXT NOT NULL,
    
    digest TEXT NOT NULL,
    PRIMARY KEY (source, site)
);
CREATE TABLE sites (
    address TEXT PRIMARY KEY,
    due_at BIGINT NOT NULL,
    
    read_on TEXT NOT NULL,
    failure TEXT NOT NULL,
    
    had_catalogue INTEGER NOT NULL
);
CREATE TABLE staff_posts (
    chat TEXT NOT NULL,
    destination BIGINT NOT NULL,
    tag TEXT NOT NULL,
    message_id BIGINT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (chat, destination, tag)
);
INSERT INTO "staff_posts" VALUES('501',-100500,'card:1',3,'f525e827d91a1867');
INSERT INTO "staff_posts" VALUES('501',-100500,'said:4',4,'b99424bbbdedbf6d');
INSERT INTO "staff_posts" VALUES('501',-100500,'last:901:2',7,'');
INSERT INTO "staff_posts" VALUES('501',-100500,'private:5',5,'');
INSERT INTO "staff_posts" VALUES('501',-100500,'said:5',5,'af8730490aa1b068');
INSERT INTO "staff_posts" VALUES('501',-100500,'private:6',6,'');
INSERT INTO "staff_posts" VALUES('501',-100500,'private:7',7,'');
INSERT INTO "staff_posts" VALUES('501',-100500,'said:7',7,'085db23edc913958');
INSERT INTO "staff_posts" VALUES('501',-100500,'private:8',8,'');
INSERT INTO "staff_posts" VALUES('502',-100500,'card:2',10,'46d04138bf48fbda');
INSERT INTO "staff_posts" VALUES('505',-100500,'card:3',15,'912c182eeefd3cd7');
INSERT INTO "staff_posts" VALUES('505',-100500,'private:14',14,'');
INSERT INTO "staff_posts" VALUES('505',-100500,'said:14',14,'2f14afc77377bec3');
INSERT INTO "staff_posts" VALUES('505',-100500,'last:901:13',21,'');
INSERT INTO "staff_posts" VALUES('505',-100500,'private:17',17,'');
INSERT INTO "staff_posts" VALUES('505',-100500,'private:19',19,'');
INSERT INTO "staff_posts" VALUES('505',-100500,'said:19',19,'3f34d3b758841bc2');
INSERT INTO "staff_posts" VALUES('505',-100500,'private:20',20,'');
INSERT INTO "staff_posts" VALUES('505',-100500,'said:21',21,'790bc08184828341');
CREATE TABLE state (
    chat TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (chat, name)
);
INSERT INTO "state" VALUES('','bot','123456');
INSERT INTO "state" VALUES('','knowledge_version','c5347554b1ab4c1f8eaef2328f503f7e');
INSERT INTO "state" VALUES('','order_contact_key','f4535e861c918ad4375001c12dbb2295a7789a41ec442edc3f65659eb8eaec1b');
INSERT INTO "state" VALUES('','last_taught','1');
INSERT INTO "state" VALUES('','taught_version','2dbaf423ef58463b9596d99558e6736f');
CREATE TABLE suggestions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat TEXT NOT NULL,
    
    first_message BIGINT NOT NULL,
    last_message BIGINT NOT NULL,
    question TEXT NOT NULL,
    answer TEXT NOT NULL,
    
    answered_on TEXT NOT NULL,
    last_day TEXT NOT NULL,
    
    state TEXT NOT NULL
);
CREATE TABLE sync_state (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
CREATE TABLE synced_items (
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    
    key TEXT NOT NULL,
    
    digest TEXT NOT NULL,
    
    mark BIGINT NOT NULL,
    PRIMARY KEY (kind, id)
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
INSERT INTO "terms" VALUES('501','ana',1798585427750768,2,2,13);
INSERT INTO "terms" VALUES('501','ruiz',1798585427750768,2,1,13);
INSERT INTO "terms" VALUES('501','12',1798585427750768,2,1,13);
INSERT INTO "terms" VALUES('501','alder',1798585427750768,2,1,13);
INSERT INTO "terms" VALUES('501','row',1798585427750768,2,1,13);
INSERT INTO "terms" VALUES('501','order',1798585427750768,2,1,13);
INSERT INTO "terms" VALUES('501','0071042',1798585427750768,2,1,13);
INSERT INTO "terms" VALUES('501','crack',1798585427750768,2,1,13);
INSERT INTO "terms" VALUES('501','shade',1798585427750768,2,1,13);
INSERT INTO "terms" VALUES('501','write',1798585427750768,2,1,13);
INSERT INTO "terms" VALUES('501','exampl',1798585427750768,2,1,13);
INSERT INTO "terms" VALUES('501','org',1798585427750768,2,1,13);
INSERT INTO "terms" VALUES('501','repli',1798585432992891,3,1,2);
INSERT INTO "terms" VALUES('501','1',1798585432992891,3,1,2);
INSERT INTO "terms" VALUES('501','repli',1798585433485557,5,1,2);
INSERT INTO "terms" VALUES('501','2',1798585433485557,5,1,2);
INSERT INTO "terms" VALUES('501','order',1798585433245631,4,1,3);
INSERT INTO "terms" VALUES('501','5512',1798585433245631,4,1,3);
INSERT INTO "terms" VALUES('501','late',1798585433245631,4,1,3);
INSERT INTO "terms" VALUES('501','order',1798585433781011,6,1,5);
INSERT INTO "terms" VALUES('501','5512',1798585433781011,6,1,5);
INSERT INTO "terms" VALUES('501','sister',1798585433781011,6,1,5);
INSERT INTO "terms" VALUES('501','sell',1798585433781011,6,1,5);
INSERT INTO "terms" VALUES('501','bicycl',1798585433781011,6,1,5);
INSERT INTO "terms" VALUES('501','repli',1798585434413994,7,1,2);
INSERT INTO "terms" VALUES('501','3',1798585434413994,7,1,2);
INSERT INTO "terms" VALUES('501','send',1798585435452758,8,1,3);
INSERT INTO "terms" VALUES('501','new',1798585435452758,8,1,3);
INSERT INTO "terms" VALUES('501','shade',1798585435452758,8,1,3);
INSERT INTO "terms" VALUES('501','one',1798585437138466,9,1,6);
INSERT INTO "terms" VALUES('501','thing',1798585437138466,9,1,6);
INSERT INTO "terms" VALUES('501','color',1798585437138466,9,1,6);
INSERT INTO "terms" VALUES('501','lamp',1798585437138466,9,1,6);
INSERT INTO "terms" VALUES('501','look',1798585437138466,9,1,6);
INSERT INTO "terms" VALUES('501','daylight',1798585437138466,9,1,6);
INSERT INTO "terms" VALUES('501','repli',1798585437785870,10,1,2);
INSERT INTO "terms" VALUES('501','4',1798585437785870,10,1,2);
INSERT INTO "terms" VALUES('502','2026klmn',1798585438181384,11,1,16);
INSERT INTO "terms" VALUES('502','lm:pt',1798585438181384,11,1,16);
INSERT INTO "terms" VALUES('502','exampl:pt',1798585438181384,11,1,16);
INSERT INTO "terms" VALUES('502','叫',1798585438181384,11,1,16);
INSERT INTO "terms" VALUES('502','李',1798585438181384,11,1,16);
INSERT INTO "terms" VALUES('502','明',1798585438181384,11,1,16);
INSERT INTO "terms" VALUES('502','叫李',1798585438181384,11,1,16);
INSERT INTO "terms" VALUES('502','李明',1798585438181384,11,1,16);
INSERT INTO "terms" VALUES('502','订',1798585438181384,11,1,16);
INSERT INTO "terms" VALUES('502','单',1798585438181384,11,1,16);
INSERT INTO "terms" VALUES('502','号',1798585438181384,11,1,16);
INSERT INTO "terms" VALUES('502','订单',1798585438181384,11,1,16);
INSERT INTO "terms" VALUES('502','单号',1798585438181384,11,1,16);
INSERT INTO "terms" VALUES('502','邮',1798585438181384,11,1,16);
INSERT INTO "terms" VALUES('502','箱',1798585438181384,11,1,16);
INSERT INTO "terms" VALUES('502','邮箱',1798585438181384,11,1,16);
INSERT INTO "terms" VALUES('502','repli',1798585438649106,12,1,2);
INSERT INTO "terms" VALUES('502','5',1798585438649106,12,1,2);
INSERT INTO "terms" VALUES('502','photo',1798585439473520,13,1,1);
INSERT INTO "terms" VALUES('505','order',1798585441336790,14,1,5);
INSERT INTO "terms" VALUES('505','0071043',1798585441336790,14,1,5);
INSERT INTO "terms" VALUES('505','bo',1798585441336790,14,1,5);
INSERT INTO "terms" VALUES('505','exampl',1798585441336790,14,1,5);
INSERT INTO "terms" VALUES('505','org',1798585441336790,14,1,5);
INSERT INTO "terms" VALUES('505','repli',1798585442518486,15,1,2);
INSERT INTO "terms" VALUES('505','6',1798585442518486,15,1,2);
INSERT INTO "terms" VALUES('505','write',1798585442756408,16,1,4);
INSERT INTO "terms" VALUES('505','order',1798585442756408,16,1,4);
INSERT INTO "terms" VALUES('505','0071043',1798585442756408,16,1,4);
INSERT INTO "terms" VALUES('505','ship',1798585442756408,16,1,4);
INSERT INTO "terms" VALUES('505','move',1798585443155082,17,1,5);
INSERT INTO "terms" VALUES('505','send',1798585443155082,17,1,5);
INSERT INTO "terms" VALUES('505','9',1798585443155082,17,1,5);
INSERT INTO "terms" VALUES('505','elm',1798585443155082,17,1,5);
INSERT INTO "terms" VALUES('505','street',1798585443155082,17,1,5);
INSERT INTO "terms" VALUES('505','ask',1798585443904414,18,2,14);
INSERT INTO "terms" VALUES('505','team',1798585443904414,18,1,14);
INSERT INTO "terms" VALUES('505','staff',1798585443904414,18,1,14);
INSERT INTO "terms" VALUES('505','chang',1798585443904414,18,1,14);
INSERT INTO "terms" VALUES('505','address',1798585443904414,18,1,14);
INSERT INTO "terms" VALUES('505','order',1798585443904414,18,1,14);
INSERT INTO "terms" VALUES('505','0071043',1798585443904414,18,1,14);
INSERT INTO "terms" VALUES('505','9',1798585443904414,18,1,14);
INSERT INTO "terms" VALUES('505','elm',1798585443904414,18,1,14);
INSERT INTO "terms" VALUES('505','street',1798585443904414,18,1,14);
INSERT INTO "terms" VALUES('505','noth',1798585443904414,18,1,14);
INSERT INTO "terms" VALUES('505','pass',1798585443904414,18,1,14);
INSERT INTO "terms" VALUES('505','confirm',1798585443904414,18,1,14);
INSERT INTO "terms" VALUES('505','staff',1798585444344741,19,1,5);
INSERT INTO "terms" VALUES('505','request',1798585444344741,19,1,5);
INSERT INTO "terms" VALUES('505','answer',1798585444344741,19,1,5);
INSERT INTO "terms" VALUES('505','order',1798585444344741,19,1,5);
INSERT INTO "terms" VALUES('505','stay',1798585444344741,19,1,5);
INSERT INTO "terms" VALUES('505','one',1798585445755519,20,1,3);
INSERT INTO "terms" VALUES('505','moment',1798585445755519,20,1,3);
INSERT INTO "terms" VALUES('505','bo',1798585445755519,20,1,3);
CREATE TABLE topics (
    chat TEXT NOT NULL,
    group_id BIGINT NOT NULL,
    thread_id BIGINT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (chat, group_id)
);
INSERT INTO "topics" VALUES('501',-100500,2,'Ana Ruiz: That''s not my order, 5512 was my sister''s.… · 501');
INSERT INTO "topics" VALUES('502',-100500,9,'Customer: 我叫李明，订单号2026KLMN，邮箱lm@example.com · 502');
INSERT INTO "topics" VALUES('505',-100500,13,'Bo Lind: Change the address of order 0071043 · 505');
CREATE TABLE traces (
    chat TEXT NOT NULL,
    
    at BIGINT NOT NULL,
    message_id BIGINT NOT NULL,
    
    trace TEXT NOT NULL,
    PRIMARY KEY (chat, at, message_id)
);
INSERT INTO "traces" VALUES('501',1798585432992891,3,'{"asked": [[1798585427750768, 2]], "facts": ["aec1ed01ff6c439d", "3cb6bf188b59db5a", "27235d1b6409ed54", "e790513af44d4a2f"], "recalled": [], "summary": false, "recent": 1, "records": {"orders": ["0071042"]}, "stable": ["returns.md"], "stable_count": 1, "stopped": [], "metadata": [], "model": "gpt-6-luna", "failure": "", "by_rules": false, "calls": 1, "prompt_tokens": 548, "cached_tokens": 0, "completion_tokens": 2, "seconds": 3.27}');
INSERT INTO "traces" VALUES('501',1798585433485557,5,'{"asked": [[1798585433245631, 4]], "facts": ["ee7a34a64b274b9e", "aec1ed01ff6c439d", "3cb6bf188b59db5a", "27235d1b6409ed54", "e790513af44d4a2f"], "recalled": [], "summary": false, "recent": 3, "records": {"orders": ["0071042"]}, "stable": ["returns.md"], "stable_count": 1, "stopped": [], "metadata": [], "model": "gpt-6-luna", "failure": "", "by_rules": false, "calls": 1, "prompt_tokens": 622, "cached_tokens": 0, "completion_tokens": 2, "seconds": 0.06}');
INSERT INTO "traces" VALUES('501',1798585434413994,7,'{"asked": [[1798585433781011, 6]], "facts": ["aec1ed01ff6c439d", "3cb6bf188b59db5a", "27235d1b6409ed54", "28190f72adf8546f", "e790513af44d4a2f"], "recalled": [], "summary": false, "recent": 2, "records": {"orders": ["0071042"]}, "stable": ["returns.md"], "stable_count": 1, "stopped": [], "metadata": [], "model": "gpt-6-luna", "failure": "", "by_rules": false, "calls": 1, "prompt_tokens": 559, "cached_tokens": 0, "completion_tokens": 2, "seconds": 0.06}');
INSERT INTO "traces" VALUES('501',1798585437785870,10,'{"asked": [[1798585437138466, 9]], "facts": ["aec1ed01ff6c439d", "3cb6bf188b59db5a", "27235d1b6409ed54", "28190f72adf8546f", "e790513af44d4a2f"], "recalled": [], "summary": true, "recent": 3, "records": {"orders": ["0071042"]}, "stable": ["returns.md"], "stable_count": 1, "stopped": [], "metadata": [], "model": "gpt-6-luna", "failure": "", "by_rules": false, "calls": 1, "prompt_tokens": 595, "cached_tokens": 0, "completion_tokens": 2, "seconds": 0.06}');
INSERT INTO "traces" VALUES('505',1798585442518486,15,'{"asked": [[1798585441336790, 14]], "facts": ["9ddcf4b3f4c579b0", "2aa93b0f33298965"], "recalled": [], "summary": false, "recent": 0, "records": {"orders": ["0071043"]}, "stable": ["taught:1", "returns.md", "product:heron-shade"], "stable_count": 3, "stopped": [], "metadata": [], "model": "gpt-6-luna", "failure": "", "by_rules": false, "calls": 1, "prompt_tokens": 585, "cached_tokens": 0, "completion_tokens": 2, "seconds": 0.33}');
INSERT INTO "traces" VALUES('505',1798585443904414,18,'{"asked": [[1798585443155082, 17]], "facts": ["9ddcf4b3f4c579b0", "2aa93b0f33298965"], "recalled": [], "summary": false, "recent": 3, "records": {"orders": ["0071043"]}, "stable": ["taught:1", "returns.md", "product:heron-shade"], "stable_count": 3, "stopped": [], "metadata": [{"facts": [{"kind": "detail", "value": "9 Elm Street", "label": "address"}], "request": {"kind": "address", "order": "0071043", "detail": "9 Elm Street"}}], "model": "gpt-6-luna", "failure": "", "by_rules": false, "calls": 1, "prompt_tokens": 642, "cached_tokens": 0, "completion_tokens": 47, "seconds": 0.12}');
CREATE TABLE traffic (
    who TEXT NOT NULL,
    minute BIGINT NOT NULL,
    messages INTEGER NOT NULL,
    PRIMARY KEY (who, minute)
);
INSERT INTO "traffic" VALUES('a7dca4b3fec2ea78698a91a4',29976423,5);
INSERT INTO "traffic" VALUES('33cb56241804d9c45b186dd7',29976423,2);
INSERT INTO "traffic" VALUES('fe72a305272d5d8cd22847a5',29976424,2);
CREATE TABLE usage (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at BIGINT NOT NULL,
    purpose TEXT NOT NULL,
    model TEXT NOT NULL,
    prompt_tokens BIGINT NOT NULL,
    completion_tokens BIGINT NOT NULL,
    
    estimated INTEGER NOT NULL
, cached_tokens BIGINT NOT NULL DEFAULT 0, cache_write_tokens BIGINT NOT NULL DEFAULT 0);
INSERT INTO "usage" VALUES(1,1798585432992891,'reply','gpt-6-luna',548,2,0,0,0);
INSERT INTO "usage" VALUES(2,1798585433485557,'reply','gpt-6-luna',622,2,0,0,0);
INSERT INTO "usage" VALUES(3,1798585433730224,'summary','memory-model',251,24,0,0,0);
INSERT INTO "usage" VALUES(4,1798585434413994,'reply','gpt-6-luna',559,2,0,0,0);
INSERT INTO "usage" VALUES(5,1798585434592637,'summary','memory-model',264,24,0,0,0);
INSERT INTO "usage" VALUES(6,1798585437785870,'reply','gpt-6-luna',595,2,0,0,0);
INSERT INTO "usage" VALUES(7,1798585438038957,'summary','memory-model',247,24,0,0,0);
INSERT INTO "usage" VALUES(8,1798585438649106,'reply','gpt-6-luna',489,2,0,0,0);
INSERT INTO "usage" VALUES(9,1798585442518486,'reply','gpt-6-luna',585,2,0,0,0);
INSERT INTO "usage" VALUES(10,1798585443904414,'reply','gpt-6-luna',642,47,0,0,0);
INSERT INTO "usage" VALUES(11,1798585444224755,'summary','memory-model',293,24,0,0,0);
CREATE TABLE verified_orders (
    chat TEXT NOT NULL,
    key TEXT NOT NULL,
    pair TEXT NOT NULL,
    number TEXT,
    status TEXT,
    items TEXT,
    total TEXT,
    tracking TEXT,
    fetched_at BIGINT, progress TEXT NOT NULL DEFAULT '', proof TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (chat, key)
);
INSERT INTO "verified_orders" VALUES('501','0071042','2e2a113f410d693a606f7a3435ebccdd',NULL,NULL,NULL,NULL,NULL,NULL,'','email');
INSERT INTO "verified_orders" VALUES('505','0071043','dd9dd16882edf8c6231c30da5f149543',NULL,NULL,NULL,NULL,NULL,NULL,'','email');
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
CREATE INDEX facts_by_rank ON facts (chat, kind, rank, at, message, position);
CREATE INDEX mentions_in_order ON mentions (chat, at, message);
CREATE INDEX mentions_by_kind ON mentions (chat, kind, at, message, position);
CREATE INDEX mentions_by_key ON mentions (chat, kind, key, rank, at, message, position);
CREATE INDEX mentions_disowning ON mentions (chat, kind, disowns, at, message) WHERE disowns IS NOT NULL;
CREATE INDEX facts_remarked ON facts (chat, remark) WHERE remark <> '';
CREATE INDEX terms_by_message ON terms (message);
CREATE INDEX orders_by_store_id ON orders (store_id) WHERE store_id IS NOT NULL;
CREATE INDEX order_terms_by_term ON order_terms (term);
CREATE INDEX outbox_staff_posts ON outbox (priority, id) WHERE state = 'waiting' AND priority IS NOT NULL;
CREATE INDEX order_watches_by_key ON order_watches (key);
CREATE INDEX order_watches_due ON order_watches (at) WHERE due = 1;
CREATE INDEX order_requests_by_chat ON order_requests (chat, id);
CREATE INDEX outbox_untranslated ON outbox (chat, id) WHERE state = 'waiting' AND untranslated = 1;
CREATE INDEX traces_by_age ON traces (at);
CREATE INDEX suggestions_by_chat ON suggestions (chat);
CREATE INDEX reviewed_messages_by_suggestion ON reviewed_messages (suggestion);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('inbox',34);
INSERT INTO "sqlite_sequence" VALUES('articles',3);
INSERT INTO "sqlite_sequence" VALUES('outbox',53);
INSERT INTO "sqlite_sequence" VALUES('order_loads',1);
INSERT INTO "sqlite_sequence" VALUES('imports',1);
INSERT INTO "sqlite_sequence" VALUES('import_parts',1);
INSERT INTO "sqlite_sequence" VALUES('messages',20);
INSERT INTO "sqlite_sequence" VALUES('usage',11);
INSERT INTO "sqlite_sequence" VALUES('revisions',1);
INSERT INTO "sqlite_sequence" VALUES('misses',1);
INSERT INTO "sqlite_sequence" VALUES('cases',3);
INSERT INTO "sqlite_sequence" VALUES('sent_messages',4);
INSERT INTO "sqlite_sequence" VALUES('promises',1);
INSERT INTO "sqlite_sequence" VALUES('order_requests',1);
COMMIT;
