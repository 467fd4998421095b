"""What the tests of real subjects share: a strict run against a baseline. docs/sdks.md says what they leave out."""

from tests.support import DRIVERS, ROOT, Case, listed, over_http

BASELINES = ROOT / "tests" / "interop" / "baselines"

MODERN = ["2026-07-28"]
LEGACY = ["2025-11-25"]
OLDER = ["2025-06-18", "2025-03-26", "2024-11-05"]

# Where the older revisions differ from 2025-11-25.
DIFFERENCES = [
    "auth/base-url",
    "batches",
    "http-sse",
    "lifecycle/handshake",
    "lifecycle/version-negotiation",
    "sessions",
]

# Where stdio differs from HTTP. A server's process takes longer to start than most scenarios to run.
STDIO = ["stdio", "cancellation", "eras", "jsonrpc", "lifecycle", "stateless", "subscriptions"]

# A validator without a bound keeps a processor busy for the whole timeout.
COSTLY = ["schema/costly"]

# The timeout leaves room for a busy machine. Most deviations that wait it out do so side by side.
OPTIONS = ["--strict", "--profile", "all", "--timeout", "10s", "--jobs", "3"]
SETTINGS = ["--set", "recovery_within_ms=300", "--set", "task_polls=100"]


def is_among(name, topics):
    """A topic is a scenario or a folder of them, without the role."""
    return any((name.partition("/")[2] + "/").startswith(topic + "/") for topic in topics)


class Subject(Case):
    # Replays triple the cost of a run, so only the current official SDKs and one ordinary server get them here.
    is_replayed = False

    def selection(self, role, revisions, only, without):
        scenarios = listed("scenarios", "--role", role)
        names = [scenario["name"] for scenario in scenarios if set(scenario["revisions"]) & set(revisions)]
        chosen = [name for name in names if (not only or is_among(name, only)) and not is_among(name, without)]
        options = [f"--revision={revision}" for revision in revisions] + [f"--scenario={name}" for name in chosen]
        return options + ["--circumstances=none"] * (not self.is_replayed)

    def assert_as_known(self, role, baseline, subject, revisions, passes, only=None, without=COSTLY, **options):
        """Only what the baseline expects is broken, and at least `passes` requirements are met, over all revisions."""
        selection = self.selection(role, revisions, only, without)
        known = ["--baseline", BASELINES / f"{baseline}.yml"]
        results = self.judge(role, *OPTIONS, *SETTINGS, *known, *selection, *subject, status=None, **options)
        # The selection names each scenario, also those that are not for this subject. Only results that would
        # otherwise pass have problems of that kind.
        kinds = {problem.get("kind") for problem in results["problems"]}
        output = self.last.stdout[:9000] + self.last.stdout[-1500:] + self.last.stderr[-3000:]
        self.assertIn((self.last.returncode, kinds), [(0, set()), (3, {"unjudged"})], output)
        self.assertEqual((results["notices"], results["stale"]), ([], []))
        findings = [finding for run in results["scenarios"] for finding in run.get("findings", [])]
        met = {(finding["id"], finding["revision"]) for finding in findings}
        met -= {(finding["id"], finding["revision"]) for finding in findings if finding["broken"]}
        self.assertGreaterEqual(len(met), passes)
        self.assertLessEqual(set(revisions), {revision for _, revision in met})


class Sdk(Subject):
    """`sdk` is the folder of its driver and its fixture server, and `calls` the options that name its tools."""

    calls = []

    def assert_client(self, transport, revisions, **expected):
        driver = ["--transport", transport, "--", DRIVERS / self.sdk / "client"]
        self.assert_as_known("client", f"{self.sdk}-client", driver, revisions, **expected)

    def assert_http_server(self, revisions, **expected):
        server = over_http([DRIVERS / self.sdk / "server", "--port"])
        self.assert_as_known("server", f"{self.sdk}-server", [*self.calls, *server], revisions, **expected)

    def assert_stdio_server(self, revisions, **expected):
        command = [*self.calls, "--", DRIVERS / self.sdk / "server", "--stdio"]
        self.assert_as_known("server", f"{self.sdk}-server", command, revisions, **expected)
