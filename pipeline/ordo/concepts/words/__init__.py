"""English lemmas, and finding concepts in a sentence."""
