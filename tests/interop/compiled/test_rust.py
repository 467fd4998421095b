"""The driver and the fixture server of the Rust SDK."""

from tests.interop.compiled.part import CompiledSdk
from tests.interop.subjects import Sdk


class Rust(CompiledSdk, Sdk):
    sdk, passes = "rust", (108, 210, 50)
