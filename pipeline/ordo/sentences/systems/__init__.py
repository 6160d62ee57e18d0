"""The step `systems`: any orderer, or its predictions, as a run."""
