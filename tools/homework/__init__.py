"""Builds and marks the homework, with nbgrader. docs/homework.md is the manual."""
