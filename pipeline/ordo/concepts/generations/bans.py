"""OLD NAME: delete this file once cli/generate.py imports from `constraints`."""

from ordo.concepts.generations.constraints import Ban

__all__ = ["Ban"]
