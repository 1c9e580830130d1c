-- 0 when the load's file had no tracking column, so that an empty `orders.tracking` says nothing of the parcel.
ALTER TABLE order_loads ADD COLUMN reports_tracking INTEGER NOT NULL DEFAULT 0;

-- An earlier load is known to have had the column only if some order in it has a value.
UPDATE order_loads SET reports_tracking = 1
WHERE EXISTS (SELECT 1 FROM orders WHERE orders.load_id = order_loads.id AND orders.tracking <> '');
