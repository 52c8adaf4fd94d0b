"""Run the scripts in analysis/."""

import io
import runpy
import sys
from contextlib import redirect_stdout

import pandas as pd
import pytest
from PIL import Image

from tests.support import ROOT

BRIEF = ["--protocol", "witch-brief"]


def script(name, folder, *arguments):
    path = ROOT / "analysis" / f"{name}.py"
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(io.StringIO()) as printed:
        patch.syspath_prepend(path.parent)
        patch.setattr(sys, "argv", [str(each) for each in (path, *BRIEF, *arguments, "-o", folder)])
        runpy.run_path(str(path), run_name="__main__")
    assert "SIMULATED" in printed.getvalue()
    with Image.open(folder / f"{name}.png") as figure:
        assert len(figure.getcolors(10**6)) > 20
    return pd.read_csv(folder / f"{name}.csv")
