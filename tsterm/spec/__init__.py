"""What the user chose, and pure edits of it. Light to import, because `--help` reads it."""
