-- The store's address, each pass's position as JSON, and when the last sync ended.
CREATE TABLE sync_state (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

-- Each order and product that the store has shown, by the store's own id.
CREATE TABLE synced_items (
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    -- A product's key in the catalogue.
    key TEXT NOT NULL,
    -- A hash of what was stored, so that the same is not written again.
    digest TEXT NOT NULL,
    -- The number of the daily pass during or after which the store last showed it.
    mark BIGINT NOT NULL,
    PRIMARY KEY (kind, id)
);
