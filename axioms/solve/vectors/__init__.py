"""Answers for a function of an array, by the rules of calculus for its kind."""
