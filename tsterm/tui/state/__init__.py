"""What the dashboard holds and remembers."""
