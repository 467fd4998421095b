"""mcpspar inside a project's tests. The manual is docs/in-your-tests.md."""

from .conformance import conformance_tests
from .program import ConformanceError, Option, program_path
from .server import Server, serve

__all__ = ["ConformanceError", "Option", "Server", "conformance_tests", "program_path", "serve"]
