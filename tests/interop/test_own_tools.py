"""A server on a real SDK, with no fixtures, is judged through its own tools."""

from tests.support import DRIVERS, Case, over_http

SDK = DRIVERS / "typescript-v2"


class OwnTools(Case):
    def test_most_musts_are_judged_and_none_fails(self):
        own = ["--tools", SDK / "src" / "ordinary" / "tools.yml", "--call-read-only"]
        gate = ["--min-coverage", "must=85", "--require", "tests", "--circumstances", "none"]
        self.judge("server", *own, *gate, *over_http([SDK / "ordinary", "--port"]), status=0)
