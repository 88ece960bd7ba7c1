"""A view that paints tokens behind text of any size, laying out only what is on screen."""
