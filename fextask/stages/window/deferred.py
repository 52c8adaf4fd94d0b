"""Put off the import of libraries that PsychoPy names at start-up and that a session never uses.

PsychoPy imports pandas and much of SciPy for its own data files and for calibrating monitors. That is about half of
the time that its window takes to open.
"""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any

UNUSED_BY_THE_WINDOW = ("scipy.interpolate", "json_tricks", "pandas", "requests", "xlrd")


class _Placeholder(ModuleType):
    """Imports the real module as soon as anything in it is asked for, so code that does use it still works."""

    def __getattr__(self, attribute: str) -> Any:
        self.withdraw()
        return getattr(import_module(self.__name__), attribute)

    def withdraw(self) -> None:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]


@contextmanager
def deferring(names: Iterable[str]) -> Iterator[None]:
    """Inside the block, `import NAME` gives a placeholder. After it, it gives the real module as usual.

    importlib's LazyLoader does not serve, since in Python 3.11 a second `import NAME` makes it load the module.
    """
    placeholders = {name: _Placeholder(name) for name in names if name not in sys.modules}
    sys.modules.update(placeholders)
    try:
        yield
    finally:
        for placeholder in placeholders.values():
            placeholder.withdraw()
