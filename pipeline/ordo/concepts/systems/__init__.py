"""The step `systems`: any strategy or generator, or its predictions, as a run."""
