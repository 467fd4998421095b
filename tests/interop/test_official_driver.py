"""The TypeScript SDK 2.x under a driver of the official suite's kind, which costs a process for each connection."""

from tests.interop.subjects import MODERN, Subject
from tests.support import DRIVERS

DRIVER = ["--official-driver", "--", DRIVERS / "typescript-v2" / "official"]
SAMPLE = [
    "auth/no-pkce-support/oauth",
    "http/posts",
    "mrtr/retry/tools-call/state-and-input/auto",
    "pagination/opaque",
]


class OfficialDriver(Subject):
    def test_a_scenario_of_each_kind(self):
        self.assert_as_known("client", "typescript-v2-client", DRIVER, MODERN, only=SAMPLE, passes=39)
