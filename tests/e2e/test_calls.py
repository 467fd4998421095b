"""Which tools of an ordinary server are called: none, unless --call names them."""

import json
import os

from tests.support import Case, over_http, reference

ORDINARY = reference("server", "has only ordinary tools")
ONE_RUN = ["--scenario", "server/tools/call", "--revision", "2026-07-28"]


class Calls(Case):
    def calls(self, *arguments, status=0):
        log = self.folder / "calls.jsonl"
        log.write_text("")
        self.last = self.mcpspar("server", *arguments, status=status, env=os.environ | {"TOOL_CALLS": str(log)})
        return [json.loads(line) for line in log.read_text().splitlines()]

    def test_no_tool_is_called_unasked(self):
        for revision, target in [("2026-07-28", ["--", *ORDINARY]), ("2025-11-25", over_http(ORDINARY))]:
            self.assertEqual(self.calls("--profile", "all", "--revision", revision, *target), [])

    def test_given_arguments_are_sent_once_and_unchanged_in_a_whole_run(self):
        called = self.calls("--revision", "2026-07-28", "--call", 'erase={"path":"a=b"}', *over_http(ORDINARY))
        self.assertEqual(called, [["erase", {"path": "a=b"}]])

    def test_made_up_arguments_are_then_spoiled(self):
        called = self.calls(*ONE_RUN, "--call", "erase", "--", *ORDINARY)
        spoiled = [["erase", {}], ["erase", {"path": {"wrong": ["type"]}}], ["erase"]]
        self.assertEqual(called, [["erase", {"path": "mcpspar"}], *spoiled])

    def test_a_made_up_name_is_sent_only_if_every_tool_may_run_on_made_up_arguments(self):
        run = ["--scenario", "server/tools/unknown", "--scenario", "server/tools/list", "--revision", "2026-07-28"]
        alone = reference("server", "has one ordinary tool")
        self.assertEqual(self.calls(*run, "--call", "erase", "--", *ORDINARY, status=3), [])
        self.assertEqual(self.calls(*run, "--call", 'erase={"path":"a"}', "--", *alone, status=3), [])
        self.assertIn(["mcpspar_no_such_tool", {}], self.calls(*run, "--call", "erase", "--", *alone))

    def test_a_tool_that_only_reads_also_serves_the_probes(self):
        options = ["--scenario", "server/http/encoded-name", "--call", "erase", "--call", "look"]
        self.assertEqual({name for name, _ in self.calls(*options, *over_http(ORDINARY))}, {"look"})

    def test_an_unlisted_tool_is_an_error_before_any_call(self):
        self.assertEqual(self.calls(*ONE_RUN, "--call", "look", "--call", "eraze", "--", *ORDINARY, status=3), [])
        self.assertRegex(self.last.stdout, "--call eraze: the server lists no such tool at 2026-07-28; it has erase, ")

    def test_arguments_that_cannot_be_made_are_asked_for(self):
        self.assertEqual(self.calls(*ONE_RUN, "--call", "mail", "--", *ORDINARY, status=3), [])
        self.assertIn("(no value was found for /to); give them as --call 'mail={...}'", self.last.stdout)


def required(schema, **keywords):
    return {"type": "object", "properties": {"it": schema}, "required": ["it"], **keywords}


MADE = [
    ({"type": "object", "properties": {"it": {"type": "string"}}}, {}),
    (required({"type": "string", "minLength": 9}), {"it": "a" * 9}),
    (required({"type": "string", "pattern": "^[0-9]+$"}), {"it": "1"}),
    (required({"type": "string", "format": "date", "default": 5}), {"it": "2026-01-02"}),
    (required({"type": "integer", "exclusiveMinimum": 10, "multipleOf": 4}), {"it": 12}),
    (required({"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1}), {"it": 0.5}),
    (required({"type": "integer", "exclusiveMaximum": -3}), {"it": -4}),
    (required({"enum": ["b", "c"], "default": "c"}), {"it": "c"}),
    (required({"type": "boolean"}), {"it": False}),
    (required({"type": "array", "minItems": 2, "prefixItems": [{"const": 7}]}), {"it": [7, "mcpspar"]}),
    (required({"$ref": "#/$defs/a"}, **{"$defs": {"a": required({"type": "integer"})}}), {"it": {"it": 1}}),
    (required({"anyOf": [{"type": "string", "pattern": "^z$"}, {"type": "integer"}]}), {"it": 1}),
    ({"properties": {"a": {"const": 1}}, "allOf": [{"oneOf": [{"required": ["a"]}, {"required": ["b"]}]}]}, {"a": 1}),
    (required({"type": "string", "pattern": "^z$"}), None),
    (required({"$ref": "#"}), None),
    (required({"$ref": "urn:example:other"}), None),
    ({"type": "object", "required": 7, "properties": [1], "allOf": [{"$ref": "#"}] * 9}, None),
    (required({"type": ["number", {}], "minimum": "x", "multipleOf": 0, "minItems": {}, "required": [{}]}), None),
]


class Arguments(Case):
    def test_are_made_from_the_schema(self):
        body = f"""
            for _, pair in ipairs(json.decode([==[{json.dumps(MADE)}]==])) do
              local made, why_not = require("scenarios.lib.arguments").fitting(pair[1], t.revision)
              check:equal(made or why_not and json.null, pair[2], json.encode(pair[1]))
            end
        """
        self.assert_holds("server", body, "--", *reference("server"))
