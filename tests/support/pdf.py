"""Read a PDF back."""

import re
import shutil
import subprocess


def pages(pdf):
    assert shutil.which("pdftotext"), "pdftotext is missing. On Debian: sudo apt-get install poppler-utils"
    text = subprocess.run(["pdftotext", "-layout", "-", "-"], input=pdf, capture_output=True, check=True).stdout
    return [" ".join(page.split()) for page in text.decode().split("\f")[:-1]]


def word_boxes(pdf):
    """Each word, with how far its top and its foot are down the page, in points."""
    found = subprocess.run(["pdftotext", "-bbox", "-", "-"], input=pdf, capture_output=True, check=True).stdout
    boxes = re.findall(r'yMin="([\d.]+)".*yMax="([\d.]+)">(.*)</word>', found.decode())
    return [(word, float(top), float(foot)) for top, foot, word in boxes]
