"""Results as files: CSV, JSON, a text report, a command line and scripts."""
