"""The step `orderers`: networks that score each pair of sentences."""
