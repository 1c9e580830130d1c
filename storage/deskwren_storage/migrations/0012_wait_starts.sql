-- When an entry's due time was last set. A start in the future shows that the clock has gone back.
ALTER TABLE inbox ADD COLUMN wait_started_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE outbox ADD COLUMN wait_started_at BIGINT NOT NULL DEFAULT 0;
UPDATE inbox SET wait_started_at = created_at WHERE state <> 'done';
UPDATE outbox SET wait_started_at = created_at WHERE state <> 'done';
