"""The forecaster for long series: robust profiles of each cycle, weighed by their past errors."""
