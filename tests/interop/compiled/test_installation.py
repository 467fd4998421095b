"""How a compiled driver comes to be built."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

from tests.interop.test_drivers import BOUND, run
from tests.support import DRIVERS, Case


class Installation(Case):
    def setUp(self):
        super().setUp()
        self.drivers, self.cache = self.folder / "my drivers", self.folder / "cache"
        shutil.copytree(DRIVERS, self.drivers, ignore=shutil.ignore_patterns("node_modules", ".*"))

    def test_a_missing_toolchain_is_named(self):
        tools = self.folder / "bin"
        tools.mkdir()
        for name in "cat cksum dirname find flock mkdir rm tr".split():
            (tools / name).symlink_to(shutil.which(name))
        for sdk, needed in {"go": "Go 1.26", "mcp-go": "Go 1.26", "rust": "Rust 1.88", "java": "a JDK 17"}.items():
            with self.subTest(sdk):
                done = run(self.drivers / sdk / "client", PATH=str(tools))
                self.assertEqual((done.returncode, done.stdout), (1, ""))
                self.assertIn(f"This needs {needed} or later", done.stderr)

    def test_several_start_at_once_from_a_read_only_folder(self):
        folder = self.drivers / "go"
        folder.chmod(0o555)
        # Go keeps what it has compiled under XDG_CACHE_HOME too.
        variables = {"XDG_CACHE_HOME": str(self.cache), "GOCACHE": run("go", "env", "GOCACHE").stdout.strip()}
        with ThreadPoolExecutor() as pool:
            first = list(pool.map(lambda _: run(*BOUND, folder / "client", **variables), range(3)))
        later = run(*BOUND, folder / "client", **variables)
        self.assertEqual(json.loads(later.stdout)["name"], "github.com/modelcontextprotocol/go-sdk")
        self.assertEqual([done.stdout for done in first], [later.stdout] * 3)
        self.assertIn(f"building in {self.cache}/mcpspar/go-", "".join(done.stderr for done in first))
        self.assertEqual(later.stderr, "")

    def test_a_change_in_shared_code_is_built(self):
        client = self.drivers / "go" / "client"
        self.assertEqual(run(client).returncode, 0)
        (self.drivers / "shared" / "go" / "broken.go").write_text("package shared\n\nnot Go\n")
        done = run(client)
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn("broken.go", done.stderr)
