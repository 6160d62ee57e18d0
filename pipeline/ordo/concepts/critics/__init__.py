"""Critics: a small head that says whether a sentence makes sense."""
