import io

import pytest
from pypdf import PdfReader

from tools.browser import chromium
from tools.printing.printer import print_document


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def pages_of():
    """The text that can be selected on each page of a PDF, with single spaces."""

    def read(pdf):
        pages = PdfReader(io.BytesIO(pdf)).pages
        return [" ".join(page.extract_text().split()) for page in pages]

    return read


@pytest.fixture(scope="module")
def printed(browser, pages_of):
    def pages_and_problems(document):
        result = print_document(document, browser)
        return pages_of(result.pdf), result.problems

    return pages_and_problems
