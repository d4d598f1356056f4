"""Ratios measured side by side, against the targets of docs/performance.md."""
