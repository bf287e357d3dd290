"""Files and pipes: bytes to cells, cells to a table, a table to one series."""
