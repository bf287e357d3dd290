"""Time-series analysis in the terminal, on a fast exact ARIMA engine."""

__version__ = "0.1.0"
