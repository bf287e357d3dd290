"""Statistics that describe a series or test residuals."""
