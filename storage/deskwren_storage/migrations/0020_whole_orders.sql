-- 1 for the load that holds the orders of a connected store. It is changed in place, and no file replaces it.
-- Its `at` is when the last complete sync began, which covered the orders placed from `synced_since` on.
ALTER TABLE order_loads ADD COLUMN synced INTEGER NOT NULL DEFAULT 0;
ALTER TABLE order_loads ADD COLUMN synced_since BIGINT;

-- JSON with the order's state, dates, shipments, items and refunds. Empty for an order of an earlier version.
ALTER TABLE orders ADD COLUMN progress TEXT NOT NULL DEFAULT '';
ALTER TABLE orders ADD COLUMN store_id TEXT;
ALTER TABLE orders ADD COLUMN placed_at BIGINT;
ALTER TABLE orders ADD COLUMN read_at BIGINT;
CREATE INDEX orders_by_store_id ON orders (store_id) WHERE store_id IS NOT NULL;

-- What else finds an order: another number of it, or a keyed hash of its buyer's email or phone.
CREATE TABLE order_terms (
    key TEXT NOT NULL,
    load_id BIGINT NOT NULL,
    term TEXT NOT NULL,
    PRIMARY KEY (key, load_id, term)
);
CREATE INDEX order_terms_by_term ON order_terms (term);

ALTER TABLE verified_orders ADD COLUMN progress TEXT NOT NULL DEFAULT '';
-- The kind of contact in `pair`. Empty if an earlier version verified the order.
ALTER TABLE verified_orders ADD COLUMN proof TEXT NOT NULL DEFAULT '';

-- The emails and phones that are known to be the customer's own, as keyed hashes. Each opens all its orders.
CREATE TABLE proven_contacts (
    chat TEXT NOT NULL,
    contact TEXT NOT NULL,
    proof TEXT NOT NULL,
    at BIGINT NOT NULL,
    PRIMARY KEY (chat, contact)
);
