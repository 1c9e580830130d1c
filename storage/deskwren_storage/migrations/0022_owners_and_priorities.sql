-- The name of the member of staff who wrote a message, and of the first to answer a case.
ALTER TABLE messages ADD COLUMN author TEXT NOT NULL DEFAULT '';
ALTER TABLE cases ADD COLUMN owner TEXT NOT NULL DEFAULT '';

-- Posts to staff go one at a time, lowest priority first. Other entries have none.
ALTER TABLE outbox ADD COLUMN priority INTEGER;
-- 1 if the entry was last postponed because it failed, and not because of a rate limit.
ALTER TABLE outbox ADD COLUMN failed INTEGER NOT NULL DEFAULT 0;
UPDATE outbox SET priority = 2 WHERE state <> 'done' AND substr(chat, 1, 7) = '@staff/' AND chat <> '@staff/';
CREATE INDEX outbox_staff_posts ON outbox (priority, id) WHERE state = 'waiting' AND priority IS NOT NULL;
