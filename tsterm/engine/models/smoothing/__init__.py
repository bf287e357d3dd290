"""Exponential smoothing and Theta, on seasonally adjusted values."""
