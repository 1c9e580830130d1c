CREATE TABLE imports (
    id SERIAL_KEY,
    at BIGINT NOT NULL,
    finished INTEGER NOT NULL DEFAULT 0
);

-- What one file of an import added to one chat. A file's name can be a customer's, so it goes with the chat.
CREATE TABLE import_parts (
    id SERIAL_KEY,
    import_id BIGINT NOT NULL,
    chat TEXT NOT NULL,
    file TEXT NOT NULL,
    messages BIGINT NOT NULL DEFAULT 0,
    -- 1 once all of its messages are stored and the chat's facts follow from them.
    settled INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX import_parts_by_import ON import_parts (import_id);
CREATE INDEX import_parts_by_chat ON import_parts (chat);

ALTER TABLE messages ADD COLUMN part BIGINT;

-- An imported chat's id, and the chat that it was joined to.
CREATE TABLE aliases (
    alias TEXT PRIMARY KEY,
    chat TEXT NOT NULL
);
CREATE INDEX aliases_by_chat ON aliases (chat);
