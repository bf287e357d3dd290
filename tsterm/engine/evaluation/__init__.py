"""How forecasts fared against what happened."""
