"""Training with the real libraries. Only `recipe` may be imported without loading one."""
