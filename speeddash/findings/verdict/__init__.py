"""Which limit is acceptable?"""
