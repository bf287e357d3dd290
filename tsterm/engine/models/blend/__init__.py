"""The default forecast: it reads the history, picks the members that suit it, and joins them."""
