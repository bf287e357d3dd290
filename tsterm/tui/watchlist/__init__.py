"""The series that are open side by side."""
