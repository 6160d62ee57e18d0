"""Import a user's class from the file or folder that its stage depends on."""

import importlib
import importlib.util
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from ordo.errors import OrdoError
from ordo.settings import suggest
from ordo.systems.answers import blaming


def load_class(path: Path, class_name: str, name: str) -> Any:
    """Return CLASS from the file `path`, or MODULE.CLASS from the folder, for the system `name`.

    Nothing beside `path` can be imported, since an edit there would not rerun the stage.
    """
    module_name, _, attribute = class_name.rpartition(".")
    sys.dont_write_bytecode = True  # A folder that DVC watches must stay as it is.
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != Path.cwd()]
    with blaming(name, f"in loading {path}"):
        try:
            module = _import(path, module_name)
        except ModuleNotFoundError as error:
            neighbour = path.parent / str(error.name).partition(".")[0]
            if neighbour.is_dir() or neighbour.with_suffix(".py").is_file():
                raise OrdoError(
                    f"it imports {error.name}, which DVC would not watch; put both in one folder, "
                    "and name the class as FOLDER:MODULE.CLASS"
                ) from None
            raise
        if not callable(getattr(module, attribute, None)):
            classes = [key for key, value in vars(module).items() if isinstance(value, type)]
            cure = suggest(attribute, classes, "define it")
            raise OrdoError(f"there is no class {attribute}; {cure}")
    return getattr(module, attribute)


def _import(path: Path, module_name: str) -> ModuleType:
    if not path.is_dir():
        if module_name:
            raise OrdoError("a class in a file has no module; give its name alone")
        return _import_file(path, path.stem)
    if (path / "__init__.py").is_file():
        package = _import_file(path / "__init__.py", path.resolve().name)
        return importlib.import_module(f".{module_name}", package.__name__)
    if not module_name:
        raise OrdoError("a class in a folder needs its module; name it as MODULE.CLASS")
    sys.path.insert(0, str(path.resolve()))
    return importlib.import_module(module_name)


def _import_file(file: Path, module_name: str) -> ModuleType:
    # A file called random.py must not take the place of Python's own.
    module_name = module_name.replace(".", "_")
    while module_name in sys.modules or importlib.util.find_spec(module_name):
        module_name += "_"
    spec = importlib.util.spec_from_file_location(module_name, file)
    if spec is None or spec.loader is None:
        raise OrdoError("a class needs a .py file or a folder")
    module = importlib.util.module_from_spec(spec)
    sys.modules[module_name] = module
    spec.loader.exec_module(module)
    return module
