"""The engine of `lm-probe`: a frozen causal model, and light heads on its inner states."""
