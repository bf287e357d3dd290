"""From the state to rows of cells."""
