import subprocess
import sys

import pytest

from ordo.files.imports import Project

FILES = {
    "app/__init__.py": '"""Only words."""',
    "app/other.py": "x = 1",
    "app/deep/__init__.py": "from . import sibling",
    "app/deep/sibling.py": "from .. import far",
    "app/deep/leaf.py": "name = 1",
    "app/far.py": "import app.deep",
    "app/unused.py": "x = 1",
}


@pytest.mark.parametrize(
    "source",
    [
        "import json",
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
def test_a_modules_code_is_what_python_loads_for_it(tmp_path, source):
    for name, text in (FILES | {"app/main.py": source}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    script = (
        "import sys, app.main\n"
        "for name, module in sys.modules.items():\n"
        "    if name.startswith('app.'): print(module.__file__)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    found = Project({"app": tmp_path / "app"}).code("app.main")
    assert {str(file.resolve()) for file in found} == set(loaded.splitlines())
