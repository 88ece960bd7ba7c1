"""What the app writes to disk."""
