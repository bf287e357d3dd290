"""From dated rows to a regular grid: the step, trading sessions, ranges and resampling."""
