-- Each message that staff sent to a customer, and where its copies are. It holds ids and hashes, and no text.
CREATE TABLE sent_messages (
    id SERIAL_KEY,
    chat TEXT NOT NULL,
    origin TEXT NOT NULL,
    command TEXT NOT NULL,
    wording TEXT NOT NULL,
    files TEXT NOT NULL,
    unsent BIGINT NOT NULL DEFAULT 0,
    copies TEXT NOT NULL DEFAULT '{}',
    UNIQUE (chat, origin)
);
