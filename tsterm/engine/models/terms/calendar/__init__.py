"""Holidays and other days that recur, found from the data."""
