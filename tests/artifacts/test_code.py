import subprocess
import sys
from types import SimpleNamespace

import pytest

from ordo.artifacts.code import code_checksums
from ordo.errors import OrdoError

FILES = {
    "app/__init__.py": '"""Only words."""',
    "app/other.py": "x = 1",
    "app/deep/__init__.py": "from . import sibling",
    "app/deep/sibling.py": "from .. import far",
    "app/deep/leaf.py": "name = 1",
    "app/far.py": "import app.deep",
    "app/unused.py": "this is ( no Python",
}


@pytest.fixture
def app(write, tmp_path, monkeypatch):
    for name, text in FILES.items():
        write(name, text)
    monkeypatch.setitem(sys.modules, "app", SimpleNamespace(__path__=[tmp_path / "app"]))


def test_a_syntax_error_in_an_imported_file_is_one_line(app, write):
    write("app/main.py", "import app.unused")
    with pytest.raises(OrdoError, match=r"unused\.py:1: .*; correct the code\Z"):
        code_checksums("app.main")


@pytest.mark.parametrize(
    "source",
    [
        "import json",
        "import pkgutil\npkgutil.resolve_name('app.deep.leaf:name')",
        "import app.other",
        "import app.deep.leaf as leaf",
        "from app import other, far",
        "from app.deep.leaf import name",
        "from app.other import *",
        "from .deep import leaf",
        "def late():\n    import app.other\nlate()",
        "try:\n    import app.other\nexcept ImportError:\n    pass",
        "TYPE_CHECKING = False\nif TYPE_CHECKING:\n    import app.far\nelse:\n    import app.other",
    ],
)
def test_a_modules_code_is_what_python_loads_for_it(app, tmp_path, source):
    (tmp_path / "app/main.py").write_text(source)
    script = (
        "import sys, app.main\n"
        "for name, module in sys.modules.items():\n"
        "    if name.startswith('app.'): print(module.__file__)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    found = code_checksums("app.main")
    assert {str(file.resolve()) for file in found} == set(loaded.splitlines())
