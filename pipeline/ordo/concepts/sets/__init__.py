"""The step `concept_sets`: sets and their references from files, in splits."""
