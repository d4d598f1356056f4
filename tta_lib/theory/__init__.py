"""The mathematics, one module a topic. Equation numbers are the paper's."""
