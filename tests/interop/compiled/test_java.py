"""The driver and the fixture server of the Java SDK."""

from tests.interop.compiled.part import CompiledSdk
from tests.interop.subjects import Sdk


class Java(CompiledSdk, Sdk):
    sdk, passes, is_slow_to_start = "java", (55, 150, 45), True
