-- One row each time that a message states a value or takes one back. `facts` and the disowning
-- `retractions` derive from these rows, so a changed message needs no other message read again.
CREATE TABLE mentions (
    chat TEXT NOT NULL,
    at BIGINT NOT NULL,
    message BIGINT NOT NULL,
    position INTEGER NOT NULL,
    kind TEXT NOT NULL,
    -- The key of the value that it states, if it states one.
    key TEXT,
    value TEXT NOT NULL,
    quote TEXT NOT NULL,
    origin TEXT NOT NULL,
    rank INTEGER NOT NULL,
    -- 1 if it takes back whichever value of its kind was stated last before it.
    corrects INTEGER NOT NULL,
    -- The key of the value that it takes back, if any.
    disowns TEXT
);

-- Older databases know only each value's latest statement and disowning. `rebuild` finds the others.
INSERT INTO mentions
SELECT chat, at, message, position, kind, key, value, quote, origin, rank, 0, NULL FROM facts;
INSERT INTO mentions
SELECT chat, at, message, 0, kind, NULL, '', '', 'rule', 3, 0, key FROM retractions WHERE cause = 'disowned';
ALTER TABLE chats ADD COLUMN mentions_missing INTEGER NOT NULL DEFAULT 0;
UPDATE chats SET mentions_missing = 1 WHERE chat IN (SELECT chat FROM mentions);

CREATE INDEX mentions_in_order ON mentions (chat, at, message);
CREATE INDEX mentions_by_kind ON mentions (chat, kind, at, message, position);
CREATE INDEX mentions_by_key ON mentions (chat, kind, key, rank, at, message, position);
CREATE INDEX mentions_disowning ON mentions (chat, kind, disowns, at, message) WHERE disowns IS NOT NULL;

CREATE INDEX facts_remarked ON facts (chat, remark) WHERE remark <> '';
CREATE INDEX terms_by_message ON terms (message);
