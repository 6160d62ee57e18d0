"""A workspace: the files that Ordo puts there, and what it checks of them."""
