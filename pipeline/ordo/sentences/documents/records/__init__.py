"""Documents in rows and JSON objects: which fields hold them, and how they are written back."""
