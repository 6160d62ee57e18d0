"""From a user's file to documents, and back again."""
