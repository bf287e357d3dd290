"""What drives a series: each cause with its effect, the parts of the forecast, and what if."""
