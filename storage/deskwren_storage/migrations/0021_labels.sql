-- What a detail is, in a model's words, such as "shoe size". One value may have several labels.
ALTER TABLE mentions ADD COLUMN label TEXT NOT NULL DEFAULT '';

-- A model's value ranks above a guess only if it corrects another, which none did before.
UPDATE mentions SET rank = 1 WHERE origin = 'model';
UPDATE facts SET rank = 1 WHERE origin = 'model';
