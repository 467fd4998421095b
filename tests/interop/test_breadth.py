"""What has to hold across the whole catalogue, for the commands that judge without a driver."""

import json
import random
import re
import signal
import subprocess
import tempfile
from pathlib import Path

from tests.live import MODERN, Driver, LiveCase
from tests.support import MCPSPAR, listed, over_http, reference

WHOLE_RUNS = [
    ("client", MODERN, "http", ["--", *reference("client")]),
    ("client", "2025-11-25", "stdio", ["--", *reference("client")]),
    ("server", MODERN, "stdio", ["--", *reference("server")]),
    ("server", "2025-11-25", "http", over_http(reference("server"))),
]
ODD_VALUES = [None, True, False, 0, -1, 1.5, 10**30, "", "x", "%[\0é", [], [None], [[]], ["x", 1], [{}], {}, {"": None}]
LARGEST_MUTATED = 60000
SERVED = {
    "pass": """
        auth/code-flow auth/client-secret auth/step-up batches/received/requests caching/idle cancellation/cancel
        elicitation/form/modeless elicitation/url/cancel eras/stays/legacy http-sse/endpoint/absolute
        lifecycle/fallback/bare-404 lifecycle/handshake lifecycle/legacy-mode lifecycle/modern-refusal/header-mismatch
        mrtr/opaque-state/unicode/auto mrtr/retry/tools-call/every-input/auto progress/burst sessions/lifetime
    """,
    "not-exercised": """
        auth/client-key http/response-forms/json lifecycle/prior-discovery subscriptions/graceful-close/after-a-change
    """,
}


def places_in(value):
    """Yields each container in a JSON value with each of its keys."""
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []:
        yield value, key
        yield from places_in(value[key])


def mutated_line(line, chance):
    prefix = "data: " if line.startswith("data: ") else ""
    try:
        message = json.loads(line.removeprefix(prefix))
    except ValueError:
        return line
    places = list(places_in(message))
    for container, key in chance.sample(places, min(len(places), chance.choice([0, 1, 1, 2]))):
        if isinstance(container, dict) and chance.random() < 0.15:
            del container[key]
        else:
            container[key] = chance.choice(ODD_VALUES)
    return prefix + json.dumps(message)


def mutated(path, chance):
    """A transcript as the proxy would have it, so that both sides are subjects, with odd values in its messages."""
    start, *events = map(json.loads, path.read_bytes().splitlines())
    events = [event for event in events if event["event"] not in ("check", "finish")]
    for event in events:
        event.pop("deliberate", None)
        if event["event"] == "data" and "text" in event:
            event["text"] = "\n".join(mutated_line(line, chance) for line in event["text"].split("\n"))
    start = {key: start[key] for key in ("seq", "event", "format", "scenario", "transport", "profiles")}
    return "".join(json.dumps(event) + "\n" for event in [{**start, "role": "both"}, *events])


class WholeRuns(LiveCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.runs = Path(scratch.name)
        for role, revision, transport, peer in WHOLE_RUNS:
            chosen = ["--profile", "all", "--revision", revision, "--transport", transport]
            out = cls.runs / f"{role}-{transport}" / "out"
            subprocess.run([MCPSPAR, role, "--out", out, *chosen, *peer], stdout=subprocess.PIPE, timeout=500)

    def test_transcripts_get_the_verdicts_of_the_live_run(self):
        for role, _, transport, _ in WHOLE_RUNS:
            with self.subTest(role, transport=transport):
                self.folder = self.runs / f"{role}-{transport}"
                self.assertEqual(self.results()["exit_status"], 0)
                self.assert_check_repeats(self.results())

    def test_no_shape_of_value_makes_a_rule_raise_an_error(self):
        chance = random.Random(1)
        paths = [path for path in sorted(self.runs.rglob("*.jsonl")) if path.stat().st_size < LARGEST_MUTATED]
        for number, path in enumerate(chance.sample(paths, 150)):
            (self.folder / f"{number}.{path.name}").write_text(mutated(path, chance))
        results = json.loads(self.mcpspar("check", "--format", "json", ".", status=None).stdout)
        self.assertEqual([run["reason"] for run in results["scenarios"] if run["verdict"] == "error"], [])
        self.assertGreater(len(self.broken(results)), 50)


class FollowingTheGuide(LiveCase):
    """The reference client does what a served scenario tells it to, and must raise no alarm."""

    def obey(self, driver, url, line, is_legacy):
        """Returns the driver's report, if it is one to wait for."""
        step, _, setup = line.strip().partition("; set it up with ")
        setup = json.loads(setup or "{}")
        if step.startswith("next: connect"):
            mode = "legacy" if "legacy mode" in step or is_legacy else MODERN if "pinned" in step else "auto"
            prior = {"prior": json.loads(step.split("result: ")[1])} if "discovery result" in step else {}
            self.asked = []
            return driver.call("connect", url=url, mode=mode, **prior, **setup)
        if step.startswith("next: close"):
            return driver.call("close")
        if step.startswith("next: have the client cancel"):
            return driver.call("cancel", target=self.asked[int(re.search(r"\d+", step)[0]) - 1])
        method, params = re.fullmatch(r"next: have the client send (\S+) ?(.*)", step).groups()
        params = json.loads(params or "{}")
        self.asked.append(driver.last_id + 1)
        if method == "subscriptions/listen":
            return driver.call("listen", filter=params["notifications"])
        return driver.send("request", method=method, params=params, **setup)

    def follow(self, scenario):
        url = self.listen("serve", scenario["name"], "--profile", "all", "--keep-secrets")
        driver = Driver(self.start(reference("client")))
        for line in self.process.stderr:
            said = line.startswith("next:") and self.obey(driver, url, line, MODERN not in scenario["revisions"])
            if "scenario is over" in line or "goes no further" in line or "error" in (said or {}):
                break
        driver.process.stdin.close()
        self.process.send_signal(signal.SIGINT)
        self.process.communicate(timeout=60)
        return self.results()

    def test_a_sample_of_each_topic(self):
        by_name = {row["name"]: row for row in listed("scenarios", "--role", "client")}
        for expected, names in SERVED.items():
            for name in names.split():
                with self.subTest(name):
                    results = self.follow(by_name["client/" + name])
                    self.assertEqual(self.broken(results), [])
                    run = results["scenarios"][0]
                    self.assertEqual(run["verdict"], expected, run.get("reason"))
