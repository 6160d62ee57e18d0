"""The step `generations`: from a generator and a plan to ranked sentences."""
