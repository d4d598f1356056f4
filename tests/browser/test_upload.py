"""The upload button of lesson 10, with a real file chooser."""

import numpy as np
from nbformat import v4

from tests.browser.probes import ERRORS, write_notebook
from tools.browser import open_notebook


def test_an_uploaded_file_gets_its_report_and_its_explorer(browser, lab, tmp_path):
    predictions = np.random.default_rng(0).normal(size=(3, 400_000))  # past Tornado's 10 MB
    np.savez(tmp_path / "mine.npz", predictions=predictions, y=np.zeros(400_000))
    cell = v4.new_code_cell("from tta_lib.explorers import lesson10\nlesson10.upload()")
    write_notebook(lab.directory / "upload.ipynb", [cell])
    with open_notebook(browser, lab, "upload.ipynb") as notebook:
        notebook.run_all()
        panel = notebook.page.locator(".tta-upload")
        with notebook.page.expect_file_chooser() as chooser:
            panel.locator("button").press("Enter")
        chooser.value.set_files(tmp_path / "mine.npz")
        panel.locator(".tta-explorer img").wait_for()
        assert panel.get_by_role("checkbox").count() == 3
        assert "TTA helps" in panel.inner_text()
        assert notebook.page.locator(ERRORS).count() == 0
