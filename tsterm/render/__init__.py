"""Tables, charts and sentences as terminal cells, text, CSV and JSON."""
