"""The forecasters, and the distributions that they forecast."""
