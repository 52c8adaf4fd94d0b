"""Read a PDF back."""

import shutil
import subprocess


def pages(pdf):
    assert shutil.which("pdftotext"), "pdftotext is missing. On Debian: sudo apt-get install poppler-utils"
    text = subprocess.run(["pdftotext", "-layout", "-", "-"], input=pdf, capture_output=True, check=True).stdout
    return [" ".join(page.split()) for page in text.decode().split("\f")[:-1]]
