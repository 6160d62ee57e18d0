"""A language model behind an OpenAI-compatible server, for both tracks."""
