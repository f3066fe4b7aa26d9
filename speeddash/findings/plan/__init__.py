"""What if we change it?"""
