-- 1 while an entry waits to be translated. Until then, neither it nor its chat's later entries are sent.
ALTER TABLE outbox ADD COLUMN untranslated INTEGER NOT NULL DEFAULT 0;
CREATE INDEX outbox_untranslated ON outbox (chat, id) WHERE state = 'waiting' AND untranslated = 1;
