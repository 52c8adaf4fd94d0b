"""The fields that seal a download, and the one that opens a sealed upload. A password box is never kept as a draft."""

from collections.abc import Callable
from pathlib import Path

from flask import Response
from wtforms import BooleanField, PasswordField

from fextask.console.web import forms
from fextask.console.web.downloads import written
from fextask.files import sealing


class OpeningForm(forms.Form):
    passphrase = PasswordField("Passphrase, if the file is sealed")


class SealingForm(forms.Form):
    new_passphrase = PasswordField("Passphrase", description="Try four unrelated words.")
    again = PasswordField("The same again")

    def download_sealed(self, stem: str, write: Callable[[Path, str], object]) -> Response | None:
        """`write` is given a path and the passphrase. Returns None if the form must be shown again with its fault."""
        passphrase = self.new_passphrase.data or ""
        with self.refusals(beside="new_passphrase"):
            sealing.check_new_passphrase(passphrase)
            sealing.check_typed_twice(passphrase, self.again.data or "")
        return None if self.errors else written(stem + sealing.SEALED_ENDING, lambda path: write(path, passphrase))


class SealUnlessDeclinedForm(SealingForm):
    unsealed = BooleanField("Do not seal it", description="Anybody who gets the file can then read it.")

    def download(self, stem: str, write: Callable[[Path, str | None], object]) -> Response | None:
        if not self.unsealed.data:
            return self.download_sealed(stem, write)
        if self.new_passphrase.data or self.again.data:
            self.refuse("new_passphrase", 'Either type a passphrase or tick "Do not seal it", but not both.')
            return None
        return written(f"{stem}.db", lambda path: write(path, None))
