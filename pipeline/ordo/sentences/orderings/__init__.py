"""The step `orderings`: from pair scores to answers."""
