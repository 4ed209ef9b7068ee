"""The installed wheel has the licence notices of the crates in it."""

import re
from importlib.metadata import distribution
from pathlib import Path

from novikov import _native


def test_every_crate_that_the_library_names_has_its_notice():
    notices = distribution("novikov").read_text("licenses/LICENSE-THIRD-PARTY")
    # The library names the source file of each place that can panic.
    paths = re.findall(rb"registry.src.[\w.-]+[/\\]([\w-]+?)-\d+\.\d+\.\d+", Path(_native.__file__).read_bytes())
    crates = {name.decode() for name in paths}
    assert {"pyo3", "varisat"} <= crates
    owners = {
        name for names in re.findall(r"^======== (.*) ========$", notices, re.MULTILINE) for name in names.split(", ")
    }
    assert crates <= owners
