"""What may be claimed from a fit, once the other accounts of its answers have had their say."""
