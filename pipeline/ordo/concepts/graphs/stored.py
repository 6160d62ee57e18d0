"""A graph as the pipeline stores it: its distinct edges, and a card."""

import pyarrow as pa

from ordo.artifacts.tables import declare

EDGES = "edges.parquet"

CARD = "graph.json"

SCHEMA = declare("edges", 1, head=pa.string(), tail=pa.string())
