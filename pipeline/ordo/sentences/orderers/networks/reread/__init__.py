"""Reread: Crossread, and a second opinion from a model that reads two sentences together."""
