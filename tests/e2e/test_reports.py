"""The reports, as their real readers see them."""

import json
import os
import pty
import resource
import shlex
import shutil
import signal
import subprocess
import xml.etree.ElementTree as xml

from tests.e2e.samples import FAULTY, HOSTILE, OPAQUE, Sampled
from tests.support import MCPSPAR, PINNED, listed, reference, verdicts


class Reports(Sampled):
    def test_what_the_same_messages_break_is_told_once(self):
        body = """
            local client = t:client()
            local first, second = client:request("server/discover"), client:request("server/discover")
            t:check("test:own:holds", first):that(false, "luck", "none")
            t:check("jsonrpc:code:avoids-legacy-range", first):that(false, "more luck", "none either")
            t:check("jsonrpc:method:unknown-32601", second):that(false, "something else")
        """
        results = self.judge("server", "--scenario", self.scenario(body), "--", *reference("server"), status=1)
        told = {row["id"]: row.get("reported_with") for row in results["requirements"] if row.get("broken")}
        self.assertEqual(
            told,
            {
                "test:own:holds": None,
                "jsonrpc:code:avoids-legacy-range": "test:own:holds",
                "jsonrpc:method:unknown-32601": None,
            },
        )
        _, index, findings = self.last.stdout.split("\n\n", 2)
        self.assertRegex(index, r"FAIL  test:own:holds .*\nWARN  jsonrpc:code:avoids-legacy-range +SHOULD +same cause")
        for report in (findings, (self.folder / "out" / "summary.md").read_text()):
            self.assertEqual(report.count("jsonrpc:code:avoids-legacy-range"), 1)
            self.assertIn("avoids-legacy-range too (SHOULD): expected more luck; observed none either", report)

    def prove(self):
        command = ["prove", "--exec", "cat", "out/results.tap"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertNotIn("Parse errors", done.stdout)
        return done

    def junit(self):
        path = self.folder / "out" / "junit.xml"
        subprocess.run(["xmllint", "--noout", path], check=True)
        root = xml.parse(path).getroot()
        for element in (root, *root):
            counted = {tag + "s": str(len(element.findall(f".//{tag}"))) for tag in ("failure", "error")}
            self.assertEqual(counted, {key: element.get(key) for key in counted})
            self.assertEqual(element.get("tests"), str(len(element.findall(".//testcase"))))
        return root

    def test_a_failure_in_every_format(self):
        results = self.judge("client", *OPAQUE, "--", *FAULTY, status=1)
        self.assertEqual(results["format"], 1)
        self.assertRegex(
            self.last.stdout,
            r"FAIL  mrtr:retry:echoes-state  \(MUST, 2026-07-28, http\)\n.*\n"
            r'      sent      200 input_required \(id 2\)\n +result {.*"requestState":"a\+b/c==".*\n'
            r'      expected  requestState "a\+b/c=="\n      observed  requestState "a b/c=="\n'
            r"      matters   outage: .*\n( {16}.*\n)*      mend      Copy requestState .*\n"
            r"(      #\d+ .*\n)+.*\n      spec      https://modelcontextprotocol.io/\S+mrtr#\S+\n      rerun ",
        )
        self.assertIn("mcpspar-reference", self.last.stdout.splitlines()[0])

        root = self.junit()
        self.assertIn("mcpspar-reference", root.get("name"))
        case = root.find(".//testcase[@name='mrtr:retry:echoes-state (MUST, 2026-07-28)']")
        self.assertIn('observed requestState "a b/c=="', case.find("failure").get("message"))
        self.assertEqual(case.get("classname"), "client.requirements")

        proved = self.prove()
        self.assertEqual(proved.returncode, 1)
        self.assertIn(f"Tests: {root.get('tests')} Failed: {root.get('failures')})", proved.stdout)
        self.assertIn("mcpspar-reference", (self.folder / "out" / "results.tap").read_text())

    def test_evidence_points_into_the_transcript(self):
        results = self.judge("client", *OPAQUE, "--", *FAULTY, status=1)
        for run in results["scenarios"]:
            events = self.transcript(run)
            self.assertEqual([event["seq"] for event in events], list(range(1, len(events) + 1)))
            self.assertEqual([event["ms"] for event in events], sorted(event["ms"] for event in events))
            self.assertEqual((events[0]["format"], events[-1]["event"]), (1, "finish"))
            self.assertTrue(all(finding["events"] for finding in run["findings"]))
            broken = next(finding for finding in run["findings"] if finding["verdict"] == "fail")
            retry = broken["events"][2]
            # On HTTP a message is completed by the end of its body, which follows the data.
            self.assertIn('"a b/c=="', "".join(event.get("text", "") for event in events[:retry][-2:]))

    def test_standard_output_takes_each_format(self):
        files = {"tap": "results.tap", "junit": "junit.xml", "json": "results.json", "html": "report.html"}
        files.update(markdown="summary.md", github="annotations.txt", badge="badge.svg")
        for name, file in files.items():
            self.judge("client", "--format", name, *OPAQUE, "--", *reference("client"), status=0)
            self.assertEqual(self.last.stdout, self.read(file))
        self.assertEqual(self.prove().returncode, 0)
        self.assertEqual(self.junit().get("failures"), "0")

    def test_a_warning_fails_the_reports_only_under_strict(self):
        arguments = ["--scenario", "*/envelope/auto", "--", *reference("client", "stays anonymous")]
        for flags, status in [([], 0), (["--strict"], 1)]:
            results = self.judge("client", *flags, *arguments, status=status)
            self.assertEqual(verdicts(results)["lifecycle:envelope:names-client"], "warn")
            self.assertEqual(self.prove().returncode, status)
            self.assertEqual(self.junit().get("failures") != "0", bool(status))

    def test_every_requirement_appears_and_says_why_it_was_not_judged(self):
        known = listed("requirements", "--role", "client")
        results = self.judge("client", "--requirement", "mrtr:retry:no-leak", "--", *reference("client"), status=0)
        self.assertCountEqual(
            [(row["id"], row["revision"]) for row in results["requirements"]],
            [(row["id"], revision) for row in known for revision in row["revisions"]],
        )
        self.assertEqual([row["id"] for row in results["requirements"] if "reason" not in row], ["mrtr:retry:no-leak"])

    def test_a_subjects_text_stays_text(self):
        results = self.hostile()
        self.assertEqual(results["subject"]["name"], HOSTILE)
        self.assertNotRegex(self.last.stdout, "[\x00\x1b\x85]|(?m:^(ok 1|::error))")
        root = self.junit()
        self.assertIn('<b>&]]>"\\ # SKIP\\nok 1', root.get("name"))
        self.assertIn(f"Tests: {root.get('tests')} Failed: 2)", self.prove().stdout)

    def test_a_hash_in_a_name_is_no_directive(self):
        name = self.scenario('check:that(false, "")', "a # SKIP.lua")
        self.judge("server", "--scenario", name, "--", *reference("server"), status=1)
        self.assertIn("Failed: 2)", self.prove().stdout)

    def test_the_rerun_command_works_when_pasted(self):
        awkward = ["sh", "-c", 'test "$0" = "it\'s \\$odd"\nexec "$@"', "it's $odd", *FAULTY]
        results = self.judge("client", *OPAQUE, "--", *awkward, status=1)
        pasted = next(line for line in self.last.stdout.splitlines() if line.startswith("      rerun "))
        again = subprocess.run(
            ["bash", "-c", pasted.split(None, 1)[1]], capture_output=True, text=True, cwd=self.folder
        )
        self.assertEqual(again.returncode, 1, again.stderr)
        self.assertIn('"requestState":"a b/c=="', again.stdout)
        self.assertIn("Scenario runs 0 pass, 1 fail\n", again.stdout)
        self.assertEqual(len(results["scenarios"]), 2)

    def test_the_rerun_command_keeps_the_pin_and_the_settings(self):
        setting = ["--set", "limit_nesting=99"]
        (run, _) = self.judge("client", *PINNED, *setting, *OPAQUE, "--", *FAULTY, status=1)["scenarios"]
        again = self.mcpspar("check", "--format", "json", *setting, f"out/{run['transcript']}", status=1)
        self.assertIn(shlex.join(PINNED), run["rerun"])
        for played in (run, *json.loads(again.stdout)["scenarios"]):
            self.assertIn("--set 'limit_nesting=99'", played["rerun"])

    def test_the_order_does_not_depend_on_the_jobs(self):
        def order(jobs):
            results = self.judge("client", "--jobs", jobs, "--scenario", "*/lifecycle/unsup*", "--", *FAULTY, status=0)
            return [(run["name"], run["transport"], run["verdict"]) for run in results["scenarios"]]

        self.assertEqual(order(1), order(5))

    def test_a_report_that_cannot_be_written_is_no_pass(self):
        (self.folder / "out" / "junit.xml").mkdir(parents=True)
        self.judge("client", *OPAQUE, "--", *reference("client"), status=3)
        self.assertIn("cannot write out/junit.xml", self.last.stderr)
        self.assertEqual(list((self.folder / "out").glob("*.tmp")), [])
        shutil.rmtree(self.folder / "out")
        with open("/dev/full", "w") as full:
            done = subprocess.run(
                [MCPSPAR, "client", *OPAQUE, "--", *reference("client")], stdout=full, stderr=subprocess.PIPE
            )
        self.assertEqual(done.returncode, 3)

    def test_a_full_disk_leaves_the_old_report_whole(self):
        def limit_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (30000, 30000))

        self.judge("client", *OPAQUE, "--", *reference("client"), status=0)
        before = self.read("report.html")
        done = self.mcpspar("report", "out", "--out", "out", status=3, preexec_fn=limit_files)
        self.assertIn("cannot write out/report.html", done.stderr)
        self.assertEqual(self.read("report.html"), before)
        self.assertEqual(list((self.folder / "out").glob("*.tmp")), [])

    def on_terminal(self, **environment):
        ours, theirs = pty.openpty()
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
        with subprocess.Popen(
            [MCPSPAR, "client", *OPAQUE, "--", *FAULTY], stdout=theirs, stderr=theirs, env=environment
        ):
            os.close(theirs)
            screen = b""
            with open(ours, "rb", buffering=0) as terminal:
                while not screen.endswith(b"a part of the scenarios\r\n"):
                    screen += terminal.read(65536)
        return screen.decode()

    def test_a_terminal_gets_progress_and_colour(self):
        screen = self.on_terminal()
        self.assertIn("\r\x1b[K2/2, 2 not passing  client/mrtr/", screen)
        self.assertIn("\x1b[31mFAIL\x1b[0m", screen)
        self.assertNotRegex(self.on_terminal(NO_COLOR="1"), "\x1b\\[\\d+m")
