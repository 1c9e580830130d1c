-- The shapes of a load's order numbers, one to a line. NULL until they are worked out.
ALTER TABLE order_loads ADD COLUMN shapes TEXT;
