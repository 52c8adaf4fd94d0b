"""The ethics templates with an institution's details filled in, as a PDF to print or a Word file to edit."""

from dataclasses import asdict
from pathlib import Path

from fextask.reports.ethics.reading import Template, read_template, template_files
from fextask.reports.ethics.word import as_word
from fextask.reports.typesetting import typeset

__all__ = ["Template", "as_pdf", "as_word", "read_template", "template_files"]


def as_pdf(template: Template) -> bytes:
    return typeset(Path(__file__).with_name("form.typ"), asdict(template))
