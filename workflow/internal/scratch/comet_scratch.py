"""Keeps a pytest run in a scratch copy from importing the real tree, as an editable install would have it."""

import os
import sys
from typing import Optional

REAL: str = os.environ["COMET_REAL_TREE"]
COPY: str = os.environ["COMET_COPY"]


def twin(path: str) -> Optional[str]:
    """Returns the copy's path for one in the real tree, unless the copy only borrows that."""
    path = os.path.realpath(path)
    if not (path + os.sep).startswith(REAL + os.sep):
        return None
    copied = COPY + path[len(REAL):]
    return None if os.path.realpath(copied) == path else copied


def redirect() -> None:
    sys.path[:] = [twin(entry) or entry if entry else entry for entry in sys.path]
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__") and isinstance(getattr(module, "MAPPING", None), dict):
            module.MAPPING.update({package: twin(path) or path for package, path in module.MAPPING.items()})
    # A test may start another Python, which reads the install's own pointers again.
    inside = [entry for entry in sys.path if (entry + os.sep).startswith(COPY + os.sep) and "-packages" not in entry]
    os.environ["PYTHONPATH"] = os.pathsep.join(inside + [os.environ["PYTHONPATH"]])


def pytest_unconfigure() -> None:
    for module in list(sys.modules.values()):
        path = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(path, str) and os.path.isabs(path) and twin(path):
            with open(os.environ["COMET_LEAK_NOTE"], "w", encoding="utf-8") as note:
                note.write(os.path.realpath(path))
            return


redirect()
