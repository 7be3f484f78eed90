"""How many labels to buy, and from whom."""

from axioms.crowd.planning.budgets import cheapest_class, plan
from axioms.crowd.planning.quality import Quality, estimate_quality
from axioms.crowd.planning.replicas import Doubling, doubling

__all__ = ["Doubling", "Quality", "cheapest_class", "doubling", "estimate_quality", "plan"]
