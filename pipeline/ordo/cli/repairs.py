from ordo.cli.check import check

__all__ = ["check"]
