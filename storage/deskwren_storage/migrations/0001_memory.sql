-- Times are microseconds since 1970, UTC. SERIAL_KEY is an integer key that is never reused.

CREATE TABLE chats (
    chat TEXT PRIMARY KEY,
    summary TEXT NOT NULL DEFAULT '',
    -- The (at, id) of the last message that the summary covers.
    cursor_at BIGINT,
    cursor_id BIGINT,
    generation BIGINT NOT NULL DEFAULT 0,
    summary_due_at BIGINT,
    summary_failures INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX chats_summary_due ON chats (summary_due_at) WHERE summary_due_at IS NOT NULL;

CREATE TABLE messages (
    id SERIAL_KEY,
    chat TEXT NOT NULL,
    at BIGINT NOT NULL,
    role TEXT NOT NULL,
    text TEXT NOT NULL,
    -- The message's identity where it came from, so that it is stored once.
    source TEXT,
    marks TEXT NOT NULL DEFAULT ''
);
CREATE INDEX messages_in_order ON messages (chat, at, id);
CREATE UNIQUE INDEX messages_by_source ON messages (chat, source) WHERE source IS NOT NULL;

-- One row per value. It points at the latest message in which the customer stated it.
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
CREATE INDEX facts_in_order ON facts (chat, kind, at, message, position);
CREATE INDEX facts_by_value ON facts (kind, key);

-- A value that the customer disowned in a message, or removed with a button. Stating it again undoes that.
CREATE TABLE retractions (
    chat TEXT NOT NULL,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    cause TEXT NOT NULL,
    at BIGINT NOT NULL,
    message BIGINT NOT NULL,
    PRIMARY KEY (chat, kind, key, cause)
);

CREATE TABLE usage (
    id SERIAL_KEY,
    at BIGINT NOT NULL,
    purpose TEXT NOT NULL,
    model TEXT NOT NULL,
    prompt_tokens BIGINT NOT NULL,
    completion_tokens BIGINT NOT NULL,
    -- 1 when the server reported no usage and the tokens were counted here.
    estimated INTEGER NOT NULL
);
CREATE INDEX usage_by_time ON usage (at);
