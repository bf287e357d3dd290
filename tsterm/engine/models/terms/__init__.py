"""Regression terms: what a model explains by time, the calendar or other series."""
