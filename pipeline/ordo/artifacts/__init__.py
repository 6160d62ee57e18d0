"""What stages store: atomic writes, cards, Parquet tables, keys of content, and migrations."""
