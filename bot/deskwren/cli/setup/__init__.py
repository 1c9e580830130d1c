"""Setting a shop up, and finding out what is wrong with a set-up."""
