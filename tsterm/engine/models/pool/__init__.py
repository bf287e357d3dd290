"""Point forecasts, weighed and given bands by their own past errors."""
