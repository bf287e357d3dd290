"""Tickers, from Yahoo Finance."""
