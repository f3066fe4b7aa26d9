"""Who lacked time, from the seconds spent on each item."""
