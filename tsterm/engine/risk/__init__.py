"""Volatility, value at risk and trading strategies."""
