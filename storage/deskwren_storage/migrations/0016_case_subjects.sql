-- The problem in a few words, as the model described it.
ALTER TABLE cases ADD COLUMN about TEXT NOT NULL DEFAULT '';
ALTER TABLE cases ADD COLUMN urgent INTEGER NOT NULL DEFAULT 0;
