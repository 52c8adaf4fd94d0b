"""Each way of installing fextask gives a program that works away from the checkout, and asks for what it needs.

Nothing is downloaded: the new environments borrow their dependencies from the one that runs the tests.
"""

import ast
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from dataclasses import dataclass
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from fextask.console.help.contents import manual_files
from tests.support import ROOT

PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


def run(*command, cwd, env=os.environ):
    # PYTHONPATH could lead back to the checkout, and so could git's variables when a hook runs the tests.
    env = {name: value for name, value in env.items() if name != "PYTHONPATH" and not name.startswith("GIT_")}
    env["PYTHONIOENCODING"] = "utf-8"
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


@dataclass(frozen=True)
class Install:
    python: Path
    fextask: Path
    package: Path


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The tracked files as they are now, committed to a repository of their own."""
    copy = tmp_path_factory.mktemp("repository").resolve()
    for name in run("git", "ls-files", "-z", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    run(*git, "init", cwd=copy)
    run(*git, "add", "--force", ".", cwd=copy)
    run(*git, "commit", "--no-verify", "--message", "Copy the working tree", cwd=copy)
    return copy


def install_from(repository, way, folder):
    prefix = folder.resolve() / "Zoë env"
    venv.create(prefix, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": prefix, "platbase": prefix})
    site, scripts = Path(paths["purelib"]), Path(paths["scripts"])
    # The .pth files of a directory added in this way are not read, so the checkout's own editable install stays out.
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib") + "\n", encoding="locale")

    if way == "wheel":
        # By way of the sdist, as for a release, so that a file missing from either is noticed.
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, repository, cwd=folder)
        source = list(folder.glob("*.whl"))
    elif way == "editable":
        source = ["--editable", repository]
    else:
        source = [f"git+{repository.as_uri()}"]
    python = Path(shutil.which("python", path=scripts))
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir", "--disable-pip-version-check"]
    run(python, "-m", "pip", "install", *offline, "--ignore-installed", "--no-compile", *source, cwd=folder)
    package = (repository if way == "editable" else site) / "fextask"
    return Install(python, Path(shutil.which("fextask", path=scripts)), package)


def check_own_code_and_protocols(install, folder):
    imported = run(install.python, "-c", "import fextask; print(fextask.__file__)", cwd=folder)
    assert Path(imported.strip()) == install.package / "__init__.py"

    shipped = {path.stem for path in (ROOT / "protocols").glob("*.toml")}
    assert "witch-demo" in shipped
    listed = run(install.fextask, "protocol", "list", cwd=folder, env={**os.environ, "COLUMNS": "200"})
    assert shipped <= set(listed.split())


def check_manual(install, folder):
    listing = "from fextask.console.help.contents import manual_files; print(*manual_files(), sep='\\n')"
    assert run(install.python, "-c", listing, cwd=folder).splitlines() == list(manual_files())


@pytest.mark.window
@pytest.mark.parametrize("way", ["wheel", pytest.param("git", marks=pytest.mark.slow)])
def test_an_install_runs_its_own_code_finds_every_protocol_and_plays_the_demo(repository, way, tmp_path, xvfb):
    install = install_from(repository, way, tmp_path)
    check_own_code_and_protocols(install, tmp_path)
    if way == "wheel":
        check_manual(install, tmp_path)
    results = run(
        install.python, ROOT / "tests" / "support" / "robot.py", "demo", "--windowed", cwd=tmp_path, env=xvfb.env
    )
    assert "Accuracy" in results


@pytest.mark.slow
def test_an_editable_install_follows_the_checkout(tmp_path):
    checkout = tmp_path.resolve() / "checkout"
    wheel = PYPROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]
    for name in wheel["only-include"]:
        shutil.copytree(ROOT / name, checkout / name)
    for name in ("pyproject.toml", *wheel["force-include"]):
        (checkout / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, checkout / name)
    install = install_from(checkout, "editable", tmp_path)
    check_own_code_and_protocols(install, tmp_path)
    with (checkout / "protocols" / "witch-demo.toml").open("a", encoding="utf-8") as file:
        file.write("\n# Edited after the install.\n")
    assert "Edited after the install." in run(install.fextask, "protocol", "show", "witch-demo", cwd=tmp_path)


# What is asked for


def requirements(*extras):
    project = PYPROJECT["project"]
    optional = [line for extra in extras for line in project["optional-dependencies"][extra]]
    return [Requirement(line) for line in project["dependencies"] + optional]


def lines_of(name):
    return [line for line in (ROOT / name).read_text().splitlines() if line and not line.startswith("#")]


def third_party_imports(folder):
    modules = set()
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                modules.add(node.module)
    return {module.partition(".")[0] for module in modules} - sys.stdlib_module_names - {"fextask"}


def test_every_package_that_fextask_imports_is_declared():
    declared = {canonicalize_name(requirement.name) for requirement in requirements("lsl", "postgres")}
    providers = packages_distributions()
    provided = {module for module, names in providers.items() if declared & set(map(canonicalize_name, names))}
    imported = third_party_imports(ROOT / "fextask")
    assert "psychopy" in imported
    assert imported - provided <= {"AppKit", "objc"}  # PsychoPy brings these, and only on a Mac


def test_every_requirement_has_a_plain_pin_that_satisfies_it():
    lines = lines_of("constraints.txt")
    assert [line for line in lines if not re.fullmatch(r"[\w.-]+==[\w.]+( ; .+)?", line)] == []
    # Some versions of pip fail on this marker under Linux, whose release is not a version number.
    assert [line for line in lines if "platform_release" in line] == []

    pins = {pin.name: next(iter(pin.specifier)).version for pin in map(Requirement, lines)}
    for requirement in [*requirements("dev"), *map(Requirement, PYPROJECT["build-system"]["requires"])]:
        name = canonicalize_name(requirement.name)
        assert name in pins, f"{name} has no pin: see the head of pyproject.toml"
        assert pins[name] in requirement.specifier


def test_only_other_packages_dependencies_are_excluded():
    pinned = {Requirement(line).name for line in lines_of("constraints.txt")}
    own = {canonicalize_name(each.name) for each in requirements(*PYPROJECT["project"]["optional-dependencies"])}
    excluded = set(lines_of("excludes.txt"))
    assert "pyqt6" in excluded
    assert excluded <= pinned - own
