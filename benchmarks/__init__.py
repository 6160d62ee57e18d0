"""Speed and memory, each beside a peer or a limit. docs/benchmarks.md has the figures."""
