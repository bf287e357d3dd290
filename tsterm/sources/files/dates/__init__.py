"""From a table's columns to the time of each row."""
