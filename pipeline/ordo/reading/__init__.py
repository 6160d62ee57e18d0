"""From a user's file to text, and from text to records. Both tracks use it."""
