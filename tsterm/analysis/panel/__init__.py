"""Many series at once: a plan for each, totals by group, a review, and a score afterwards."""
