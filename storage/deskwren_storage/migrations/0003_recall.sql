-- The search index: a row for each distinct term of each message. It derives from the transcript.
CREATE TABLE terms (
    chat TEXT NOT NULL,
    term TEXT NOT NULL,
    at BIGINT NOT NULL,
    message BIGINT NOT NULL,
    -- How often the message has this term, and how many terms it has in all.
    occurrences INTEGER NOT NULL,
    length INTEGER NOT NULL,
    PRIMARY KEY (chat, term, at, message)
);
