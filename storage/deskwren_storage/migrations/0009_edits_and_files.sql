-- What a message said before it was edited. Staff see it; no prompt does.
CREATE TABLE revisions (
    id SERIAL_KEY,
    chat TEXT NOT NULL,
    message BIGINT NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX revisions_by_chat ON revisions (chat, id);

-- Where the channel keeps the files that a customer sent, until staff have been shown them.
CREATE TABLE attachments (
    chat TEXT NOT NULL,
    message BIGINT NOT NULL,
    payload TEXT NOT NULL,
    PRIMARY KEY (chat, message)
);
