"""Beam search: free, forced to use every concept, and pruned."""
