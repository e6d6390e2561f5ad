"""Speculative optimisation: guards, their deoptimization fallback, and guard elimination."""
