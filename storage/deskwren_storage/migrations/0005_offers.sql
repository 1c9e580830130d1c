-- What a button or a deep link stands for. Its token is all that travels through Telegram.
CREATE TABLE offers (
    token TEXT PRIMARY KEY,
    purpose TEXT NOT NULL,
    -- The chat that it is about, with which it is erased.
    chat TEXT NOT NULL,
    payload TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX offers_by_chat ON offers (chat);
