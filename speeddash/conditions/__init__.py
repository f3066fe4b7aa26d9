"""Who sat the test under which conditions: groups, minutes, passages and their curves."""
