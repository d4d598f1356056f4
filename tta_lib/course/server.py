"""A Jupyter Server extension: save lessons clean, and let the upload button take real files."""

from typing import Any

from tta_lib.course.saving import drop_widgets

UPLOAD_MEGABYTES = 100


def _before_save(model: dict[str, Any], **_: Any) -> None:
    if model.get("type") == "notebook" and model.get("content"):
        drop_widgets(model["content"])


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(_before_save)
    # An upload is one message, and Tornado drops one of over 10 MB without a word.
    server.web_app.settings.setdefault("websocket_max_message_size", UPLOAD_MEGABYTES * 2**20)
