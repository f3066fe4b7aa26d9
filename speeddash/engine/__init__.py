"""The likelihood and its maximum: item curves, the chain's kernels and the optimiser."""
