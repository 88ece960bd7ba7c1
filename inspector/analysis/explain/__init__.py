"""Why a text is cut as it is: each model replayed, and checked against its library."""
