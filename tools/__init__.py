"""Maintainers' tools, behind make targets. They are not part of the wheel."""
