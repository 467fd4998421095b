"""The examples of docs/in-your-tests.md, with the real SDKs' clients, on HTTP as they stand and on stdio."""

import os
import shutil
import subprocess
from pathlib import Path

from tests.support import DRIVERS, MCPSPAR, ROOT, Case, blocks, tool_python

PYTHON_ON_STDIO = """

def test_on_stdio(mcpspar_serve):
    from mcp import StdioServerParameters

    command, *args = mcpspar_serve("mock.lua", stdio=True).command
    assert asyncio.run(tool_names(StdioServerParameters(command=command, args=args))) == ["weather"]
"""

JAVASCRIPT_ON_STDIO = """
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

test("probes one process, and goes on with another", async (t) => {
  const { command, args } = await serve(t, "mock.lua", { stdio: true });
  const client = new Client({ name: "mine", version: "1" }, { versionNegotiation: { mode: "auto" } });
  await client.connect(new StdioClientTransport({ command, args }));
  assert.equal((await client.listTools()).tools[0].name, "weather");
  await client.close();
});
"""


class Examples(Case):
    def run_example(self, *command, **variables):
        self.write("mock.lua", blocks("docs/reproducing.md", "lua")[0])
        environment = {**os.environ, "MCPSPAR": MCPSPAR, "no_proxy": "127.0.0.1", **variables}
        done = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True, timeout=500)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_python(self):
        self.write("test_example.py", blocks("docs/in-your-tests.md", "python")[0] + PYTHON_ON_STDIO)
        pytest = next(Path(tool_python()).parent.parent.glob("lib/*/site-packages"))
        command = [tool_python(DRIVERS / "python-v2"), "-B", "-m", "pytest", "-p", "mcpspar.plugin"]
        self.assertIn("2 passed", self.run_example(*command, PYTHONPATH=f"{ROOT / 'packages/python'}:{pytest}"))

    def test_javascript(self):
        self.write("example.test.mjs", blocks("docs/in-your-tests.md", "js")[0] + JAVASCRIPT_ON_STDIO)
        shutil.copytree(ROOT / "packages/npm", self.folder / "node_modules/mcpspar")
        sdk = "node_modules/@modelcontextprotocol"
        (self.folder / sdk).symlink_to(DRIVERS / "typescript-v2" / sdk)
        self.assertIn("# pass 2", self.run_example("node", "--test", "--test-reporter=tap", "example.test.mjs"))
