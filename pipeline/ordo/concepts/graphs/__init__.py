"""The steps `graphs` and `walks`: ConceptNet's edges, and counts of paths over them."""
