"""Who lacked time, from the time used for the whole test and from the answers."""
