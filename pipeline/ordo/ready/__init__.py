"""Finding and checking exported models, and the ready ones that Ordo ships, a folder each."""
