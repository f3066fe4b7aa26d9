"""What the other columns say about the examinees, and who is set aside."""
