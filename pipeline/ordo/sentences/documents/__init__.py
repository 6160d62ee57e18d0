"""A user's file to documents, and back: fields, answers, lists and prose."""
