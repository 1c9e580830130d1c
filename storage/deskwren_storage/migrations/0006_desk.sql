CREATE TABLE cases (
    id SERIAL_KEY,
    chat TEXT NOT NULL,
    reason TEXT NOT NULL,
    -- 1 while the bot leaves the chat to staff.
    silent INTEGER NOT NULL DEFAULT 0,
    opened_at BIGINT NOT NULL,
    picked_up_at BIGINT,
    -- Set while a customer waits: when staff are next reminded, and how often they have been.
    raise_at BIGINT,
    raises INTEGER NOT NULL DEFAULT 0,
    idle_at BIGINT NOT NULL,
    closed_at BIGINT,
    resolved INTEGER NOT NULL DEFAULT 0,
    rating INTEGER
);
CREATE UNIQUE INDEX cases_open ON cases (chat) WHERE closed_at IS NULL;
CREATE INDEX cases_by_chat ON cases (chat, id);

CREATE TABLE promises (
    id SERIAL_KEY,
    chat TEXT NOT NULL,
    text TEXT NOT NULL,
    by_staff INTEGER NOT NULL,
    due_at BIGINT NOT NULL,
    raised INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX promises_by_chat ON promises (chat);
CREATE INDEX promises_due ON promises (due_at) WHERE raised = 0;

-- How a live customer last reached us. A chat that was only imported has no row.
CREATE TABLE contacts (
    chat TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    language TEXT,
    route TEXT,
    heard_at BIGINT NOT NULL
);
CREATE INDEX contacts_by_time ON contacts (heard_at);

-- Small switches and markers. The chat is empty for those of the whole shop.
CREATE TABLE state (
    chat TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (chat, name)
);

CREATE TABLE topics (
    chat TEXT NOT NULL,
    group_id BIGINT NOT NULL,
    thread_id BIGINT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (chat, group_id)
);
CREATE INDEX topics_by_thread ON topics (group_id, thread_id);

-- What staff were shown of a chat: cards to edit, and notices that an admin can reply to.
CREATE TABLE staff_posts (
    chat TEXT NOT NULL,
    destination BIGINT NOT NULL,
    tag TEXT NOT NULL,
    message_id BIGINT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (chat, destination, tag)
);
CREATE INDEX staff_posts_by_message ON staff_posts (destination, message_id);

-- Questions that found no article.
CREATE TABLE misses (
    id SERIAL_KEY,
    chat TEXT NOT NULL,
    at BIGINT NOT NULL,
    question TEXT NOT NULL
);
CREATE INDEX misses_by_time ON misses (at);
CREATE INDEX misses_by_chat ON misses (chat);
