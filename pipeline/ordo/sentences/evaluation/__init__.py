"""The step `orderings`: decoded orders, their confidence and their metrics."""
