"""What stages store: atomic writes, cards, Parquet tables, and keys of content and code."""
