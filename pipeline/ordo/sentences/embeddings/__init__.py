"""The step `embeddings`: a pretrained encoder's vectors for each node."""
