-- A load is written in batches, and none of its orders is seen until it is finished.
CREATE TABLE order_loads (
    id SERIAL_KEY,
    at BIGINT NOT NULL,
    finished INTEGER NOT NULL DEFAULT 0,
    -- 1 when it hides every earlier load, and not only the orders that it repeats.
    replaces INTEGER NOT NULL
);

CREATE TABLE orders (
    key TEXT NOT NULL,
    load_id BIGINT NOT NULL,
    number TEXT NOT NULL,
    status TEXT NOT NULL,
    items TEXT NOT NULL,
    total TEXT NOT NULL,
    tracking TEXT NOT NULL,
    -- A hash of the number with each email and phone that opens the order, separated by spaces.
    pairs TEXT NOT NULL,
    PRIMARY KEY (key, load_id)
);
CREATE INDEX orders_by_load ON orders (load_id, key);

-- The pair with which a chat opened an order, and what the shop's endpoint last said of it, if anything.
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

-- Pairs that matched nothing. They outlive the chat's erasure, so both the chat and the pair are hashed.
CREATE TABLE order_tries (
    chat_hash TEXT NOT NULL,
    pair_hash TEXT NOT NULL,
    at BIGINT NOT NULL,
    -- 0 when the endpoint failed, and only the loaded orders were tried.
    certain INTEGER NOT NULL,
    PRIMARY KEY (chat_hash, pair_hash)
);
