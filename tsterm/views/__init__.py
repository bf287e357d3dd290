"""Results as tables, charts and sentences that hold raw numbers."""
