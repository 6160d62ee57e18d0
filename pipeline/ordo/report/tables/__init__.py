"""The report's tables, and their forms as Markdown and LaTeX."""
