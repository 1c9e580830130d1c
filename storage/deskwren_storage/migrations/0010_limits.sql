-- How many messages a chat sent in each minute. The chat's id is hashed, as the rows outlive an erasure.
CREATE TABLE traffic (
    who TEXT NOT NULL,
    minute BIGINT NOT NULL,
    messages INTEGER NOT NULL,
    PRIMARY KEY (who, minute)
);

-- For each limit on sending, the time up to which its allowance is used. Keys are hashed too.
CREATE TABLE pace (
    key TEXT PRIMARY KEY,
    used_until BIGINT NOT NULL
);

CREATE INDEX inbox_by_chat ON inbox (chat) WHERE state = 'aside';
CREATE INDEX outbox_by_chat ON outbox (chat) WHERE state = 'aside';
