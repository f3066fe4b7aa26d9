"""Who runs out of time, and where?"""
