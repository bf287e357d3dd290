"""Incidents in a series: spikes, sustained departures, changes of spread and flat lines."""
