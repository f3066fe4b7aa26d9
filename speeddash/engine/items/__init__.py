"""The item family: its categories, curve, parameters and classical statistics."""
