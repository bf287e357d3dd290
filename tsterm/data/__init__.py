"""Series and their calendars, whatever they were read from."""
