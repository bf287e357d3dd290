"""What the user chose, and the lazy, cached results that follow from it."""
