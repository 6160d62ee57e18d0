"""The step `corpora`: documents from files, in three splits."""
