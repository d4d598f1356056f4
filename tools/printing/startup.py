"""A kernel runs this file when it starts, because PYTHONSTARTUP names it."""

from tools.printing.vectors import attach_vectors

attach_vectors()
