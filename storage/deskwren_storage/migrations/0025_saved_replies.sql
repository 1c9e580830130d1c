CREATE TABLE saved_replies (
    name TEXT PRIMARY KEY,
    text TEXT NOT NULL
);
