"""Every #include and require points one way."""

import graphlib
import re
import unittest

from tests.support import ROOT

C_LAYERS = ["base", "json", "io", "script", "results", "run", "cli"]
LUA_LAYERS = ["harness/lua/core", "harness/lua/mcp", "harness/lua/trace", "harness/lua/rules", "peers",
              "harness/lua/scenario", "harness/lua/commands"]


def stacked(layers):
    return {layer: layers[:place] for place, layer in enumerate(layers)}


# What the files of each folder may use, beside each other.
MAY_USE = {
    **stacked([f"harness/{name}" for name in C_LAYERS]),
    **stacked(LUA_LAYERS),
    "harness/embed": ["harness/base", "harness/run"],
    "reports": ["harness/base", "harness/json", "harness/results"],
    "requirements/lib": LUA_LAYERS[:3],
    "requirements": [*LUA_LAYERS[:3], "requirements/lib"],
    "scenarios": [*LUA_LAYERS[:-1], "requirements/lib"],
}


def layer_of(path):
    return next((layer for layer in MAY_USE if path.startswith(layer + "/")), None)


def sources():
    for folder in ("harness", "reports", "requirements", "scenarios", "peers"):
        for entry in (ROOT / folder).iterdir():
            if entry.name != "drivers":
                for path in entry.rglob("*") if entry.is_dir() else [entry]:
                    if path.suffix in (".c", ".h", ".lua") and path.parent.name != "types":
                        yield str(path.relative_to(ROOT)), path.read_text()


def uses_in(text):
    """Files, and the folder of each module whose name is put together as it runs."""
    modules = re.findall(r"""\brequire\s*\(?\s*["'](?!native\.)([\w.]+)["']""", text)
    files = [name.replace(".", "/") + ("" if name.endswith(".") else ".lua") for name in modules]
    return files + re.findall(r'^#include "(.*)"', text, re.MULTILINE)


class Layers(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.graph = {path: uses_in(text) for path, text in sources()}

    def test_every_file_is_in_a_layer_and_every_use_is_of_a_file(self):
        self.assertEqual([path for path in self.graph if not layer_of(path)], [])
        self.assertEqual([used for uses in self.graph.values() for used in uses if not (ROOT / used).exists()], [])

    def test_a_file_uses_only_its_own_layer_and_those_below(self):
        upwards = [
            f"{path} uses {used}"
            for path, uses in self.graph.items()
            for used in uses
            if layer_of(used) not in [layer_of(path), *MAY_USE[layer_of(path)]]
        ]
        self.assertEqual(upwards, [])

    def test_no_file_comes_to_use_itself(self):
        self.assertLessEqual(self.graph.keys(), set(graphlib.TopologicalSorter(self.graph).static_order()))
