"""Files, pipes, tickers and samples, each read into a Series."""
