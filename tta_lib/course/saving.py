"""Keep the still pictures in a saved lesson, and drop the live widgets.

A saved widget view outlives its kernel, and the lesson then opens with "model not found"
where the picture should be.
"""

from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def drop_widgets(notebook: Any) -> None:
    """Only the course's own outputs are touched: anyone else's widgets stay, with their state."""
    views = [
        output
        for cell in notebook.get("cells", [])
        for output in cell.get("outputs", [])
        if WIDGET_VIEW in output.get("data", {})
    ]
    ours = [output for output in views if "tta_course" in output.get("metadata", {})]
    for output in ours:
        del output["data"][WIDGET_VIEW]
    if ours and len(ours) == len(views):
        notebook.get("metadata", {}).pop("widgets", None)
