-- How good a fact's evidence is: 1 a guess, 2 a bare answer, 3 stated. `rebuild` ranks older facts.
ALTER TABLE facts ADD COLUMN rank INTEGER NOT NULL DEFAULT 3;
CREATE INDEX facts_by_rank ON facts (chat, kind, rank, at, message, position);
