CREATE TABLE inbox (
    id SERIAL_KEY,
    source TEXT NOT NULL UNIQUE,
    chat TEXT NOT NULL,
    payload TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'waiting',
    attempts INTEGER NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    due_at BIGINT NOT NULL
);
CREATE INDEX inbox_waiting ON inbox (chat, id) WHERE state = 'waiting';

CREATE TABLE outbox (
    id SERIAL_KEY,
    source TEXT UNIQUE,
    chat TEXT NOT NULL,
    payload TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'waiting',
    attempts INTEGER NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    due_at BIGINT NOT NULL
);
CREATE INDEX outbox_waiting ON outbox (chat, id) WHERE state = 'waiting';

-- Who is doing which kind of work on a chat, and until when that is believed.
CREATE TABLE claims (
    work TEXT NOT NULL,
    chat TEXT NOT NULL,
    token TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (work, chat)
);
