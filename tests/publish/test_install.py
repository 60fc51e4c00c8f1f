"""Installed outside the checkout. The dependencies are borrowed from this environment, to need no network."""

import json
import subprocess
import sysconfig
import venv

import numpy
import pytest

from support.documents import examples
from support.project import copy_project

ALONE = ["--no-deps", "--no-index", "--no-build-isolation", "--quiet"]


def call(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def runtime_of(site):
    """These files are named by their content."""
    return sorted(path.name for part in ("numpy", "stdlib") for path in site.glob(f"assets/{part}-*.bin"))


def sites_wheel(site, _):
    return next(site.glob("assets/*/untaught-*.whl"))


def git_url(_, folder):
    project = copy_project(folder)
    call("git", "init", cwd=project)
    call("git", "add", ".", cwd=project)
    call(
        "git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-m", "All", cwd=project
    )
    return f"git+{project.as_uri()}"


@pytest.mark.parametrize("package", [sites_wheel, git_url])
def test_an_installed_copy_builds_trains_and_runs_the_documented_api(site, tmp_path, package):
    home = tmp_path / "home"
    venv.create(home, symlinks=True)
    packages = next(home.glob("lib/*/site-packages"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    (packages / "numpy").symlink_to(numpy.__path__[0])  # beside ours, as after a real install
    python, untaught = home / "bin/python", home / "bin/untaught"
    source = package(site, tmp_path / "project")
    call(python, "-m", "pip", "install", "--ignore-installed", *ALONE, source, cwd=home)
    assert call(python, "-c", "import untaught; print(untaught.__file__)", cwd=home).startswith(str(home))

    call(untaught, "new", "mine", cwd=home)
    call(untaught, "build", "mine", cwd=home)
    call(untaught, "build", "--offline", "--only", "dice", "--out", "ours", cwd=home)
    assert (home / "dist/embed/mine/index.html").is_file()
    assert runtime_of(home / "ours") == runtime_of(site) != []
    assert (home / "ours/embed/rule/index.html").is_file()
    assert json.loads(call(untaught, "train", "mine", "--json", cwd=home))["mirror_accuracy"] > 0.95
    assert json.loads(call(untaught, "train", "agreement", "--json", cwd=home))["trap_accuracy"] == 1
    assert "caller_logit" in call(python, "-c", "\n".join(examples("docs/python.md", "python")), cwd=home)
