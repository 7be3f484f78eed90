"""How `auto` tries each model on held-out labels, weighs them, and softens their probabilities."""
