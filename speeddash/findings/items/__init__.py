"""Did time pressure distort the items?"""
