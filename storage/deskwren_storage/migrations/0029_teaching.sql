-- A taught answer is an article with the day on which it was taught, and perhaps its last day.
-- Both are ISO dates in the shop's time zone. `ends_at` is the end of that last day.
ALTER TABLE articles ADD COLUMN taught_on TEXT NOT NULL DEFAULT '';
ALTER TABLE articles ADD COLUMN last_day TEXT NOT NULL DEFAULT '';
ALTER TABLE articles ADD COLUMN ends_at BIGINT;

-- 1 once an answer to the question has been taught.
ALTER TABLE misses ADD COLUMN taught INTEGER NOT NULL DEFAULT 0;

-- A draft of an article, made from one chat.
CREATE TABLE suggestions (
    id SERIAL_KEY,
    chat TEXT NOT NULL,
    -- The lowest and highest ids of the messages that it was made from. Both are 0 if staff typed it.
    first_message BIGINT NOT NULL,
    last_message BIGINT NOT NULL,
    question TEXT NOT NULL,
    answer TEXT NOT NULL,
    -- ISO dates, or empty.
    answered_on TEXT NOT NULL,
    last_day TEXT NOT NULL,
    -- 'pending', 'approved' or 'dismissed'.
    state TEXT NOT NULL
);
CREATE INDEX suggestions_by_chat ON suggestions (chat);

-- The staff messages that have been looked at for suggestions, so that none is paid for twice.
CREATE TABLE reviewed_messages (
    chat TEXT NOT NULL,
    message BIGINT NOT NULL,
    -- The suggestion that it led to or repeats, if any. Once that is erased, the message is looked at again.
    suggestion BIGINT,
    PRIMARY KEY (chat, message)
);
CREATE INDEX reviewed_messages_by_suggestion ON reviewed_messages (suggestion);
