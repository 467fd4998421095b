"""The TypeScript SDK 2.x as a protected server. Its JOSE library is a second opinion on our signatures."""

import shlex

from tests.support import DRIVERS, URL, Case

SERVER = shlex.quote(str(DRIVERS / "typescript-v2" / "server"))
PROTECTED = ["--url", URL, "--start", f"{SERVER} --port {{port}} --issuer {{issuer}}", "--issuer", "0"]

DEVIATIONS = {
    # The fixture is not its own authorization server, which 2025-03-26 expects.
    "auth:metadata:at-base-url": "warn",
    # The fixture's verifier compares the audience letter for letter.
    "auth:resource:accepts-upper-case": "warn",
}


class ProtectedServer(Case):
    def test_every_requirement_is_judged(self):
        results = self.judge("server", *PROTECTED, "--profile", "all", "--scenario", "server/auth", status=0)
        rows = [row for row in results["requirements"] if row["id"].startswith("auth:") and not row.get("unobservable")]
        self.assertEqual({row["id"]: row["verdict"] for row in rows if row["verdict"] != "pass"}, DEVIATIONS)
