-- The orders of which a customer wants to hear when they ship. A row is deleted as its notice is queued.
CREATE TABLE order_watches (
    chat TEXT NOT NULL,
    key TEXT NOT NULL,
    number TEXT NOT NULL,
    at BIGINT NOT NULL,
    -- 1 if the order may have changed since a worker last looked at it.
    due INTEGER NOT NULL DEFAULT 1,
    PRIMARY KEY (chat, key)
);
CREATE INDEX order_watches_by_key ON order_watches (key);
CREATE INDEX order_watches_due ON order_watches (at) WHERE due = 1;

-- What customers have asked staff to do with an order.
CREATE TABLE order_requests (
    id SERIAL_KEY,
    chat TEXT NOT NULL,
    key TEXT NOT NULL,
    number TEXT NOT NULL,
    kind TEXT NOT NULL,
    detail TEXT NOT NULL,
    state TEXT NOT NULL,
    -- When it reached its state.
    at BIGINT NOT NULL
);
CREATE INDEX order_requests_by_chat ON order_requests (chat, id);
