"""What the Numbers, Whitespace and Languages pages are built from."""
