"""How examinees used their time, as the file shows it. Nothing here needs a model."""
