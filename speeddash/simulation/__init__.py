"""Made-up examinees, with the truth that made them."""
