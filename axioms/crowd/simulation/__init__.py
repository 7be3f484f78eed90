"""Assignments, simulated crowds, the oracle, and error rates over many trials."""

from axioms.crowd.simulation.answers import Simulation, oracle, respond, simulate
from axioms.crowd.simulation.assignments import assign
from axioms.crowd.simulation.crowds import Crowd
from axioms.crowd.simulation.sweeps import sweep

__all__ = ["Crowd", "Simulation", "assign", "oracle", "respond", "simulate", "sweep"]
