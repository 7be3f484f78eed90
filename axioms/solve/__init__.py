"""Guessing answers, and the steps that prove them. Nothing here is trusted."""
