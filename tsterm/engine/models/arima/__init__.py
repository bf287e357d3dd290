"""Seasonal ARIMA with regression terms, by exact maximum likelihood."""
