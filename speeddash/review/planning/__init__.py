"""The parts of the planner: what was tested, and how it is projected."""
