"""Layers that are tuned for speed. Each gives the results of the plain one that it replaces."""
