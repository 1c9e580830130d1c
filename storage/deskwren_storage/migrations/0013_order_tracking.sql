-- 0 when the load's file had no tracking column, so that an empty `orders.tracking` says nothing of the parcel.
-- An earlier load gets 1, so that its orders are described as they were until they are loaded again.
ALTER TABLE order_loads ADD COLUMN reports_tracking INTEGER NOT NULL DEFAULT 1;
