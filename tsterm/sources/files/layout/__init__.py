"""From a sheet of cells to a table with named columns."""
