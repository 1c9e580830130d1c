-- What each reply was made from, for `why`.
CREATE TABLE traces (
    chat TEXT NOT NULL,
    -- The reply's place in the transcript.
    at BIGINT NOT NULL,
    message_id BIGINT NOT NULL,
    -- A JSON object.
    trace TEXT NOT NULL,
    PRIMARY KEY (chat, at, message_id)
);
CREATE INDEX traces_by_age ON traces (at);

-- When a message of the customer's last got no answer from the bot.
ALTER TABLE contacts ADD COLUMN unanswered_at BIGINT;
