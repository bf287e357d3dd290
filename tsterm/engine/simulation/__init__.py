"""Draws from known processes, and how well they are recovered."""
