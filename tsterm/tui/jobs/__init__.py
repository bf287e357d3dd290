"""Work done off the UI thread."""
