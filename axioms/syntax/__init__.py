"""From any notation to terms: readers build a `tree`, and `problems` gives it its meaning."""
