"""Agent Framework in both roles."""

from tests.interop.subjects import LEGACY, MODERN, Sdk
from tests.support import DRIVERS, verdicts

CLIENT = DRIVERS / "agent-framework" / "client"


class AgentFramework(Sdk):
    sdk, calls = "agent-framework", ["--call", "agent"]

    def test_client(self):
        topics = ["jsonrpc/out-of-order", "mrtr/retry/tools-call", "pagination/circle", "sampling/answer", "sessions"]
        self.assert_client("http", MODERN + LEGACY, only=topics, passes=51)

    def test_client_on_stdio(self):
        self.assert_client("stdio", MODERN, only=["stdio/shutdown"], passes=11)

    def test_every_requirement_of_the_recovery_profile_is_judged(self):
        scenarios = ["both-lists", "outage/lost", "refusal/after-lost", "close/lost", "reconnect/lost"]
        selection = [f"--scenario=client/recovery/{name}" for name in scenarios]
        options = ["--profile", "recovery", "--transport", "http", "--timeout", "8s", "--jobs", "2"]
        results = self.judge("client", *options, *selection, "--", CLIENT, status=1)
        self.assertEqual(
            {name.removeprefix("recovery:"): said for name, said in verdicts(results).items() if "recovery:" in name},
            {
                "catalogue:after-acknowledgment": "fail",
                "catalogue:refetched": "fail",
                "close:leaves-nothing": "pass",
                "listen:backs-off": "pass",
                "listen:one-for-both": "pass",
                "listen:resumes": "pass",
                "reconnect:one-subscription": "pass",
                "refusal:does-not-spin": "fail",
            },
        )

    def test_it_neither_declares_tasks_nor_polls_one(self):
        body = """
            local server = t:server()
            server:on("tools/call", rpc.deliberate(rpc.result({
              resultType = "task", taskId = "t", status = "working", ttlMs = 60000, pollIntervalMs = 1,
              createdAt = "2026-01-01T00:00:00Z", lastUpdatedAt = "2026-01-01T00:00:00Z",
            })))
            local asked = { capabilities = { extensions = { ["io.modelcontextprotocol/tasks"] = {} } } }
            local connection = t:control(t.subject:connect(server, asked))
            check:failed(connection:request("tools/call", { name = "slow_compute" }))
              :equal(server:await("tools/call").meta["io.modelcontextprotocol/clientCapabilities"].extensions, nil)
              :equal(#server:received("tasks/get"), 0)
        """
        self.assert_holds("client", body, "--revision", *MODERN, "--transport", "http", "--timeout=20s", "--", CLIENT)

    def test_server(self):
        self.assert_http_server(MODERN + LEGACY, only=["logging", "tools"], passes=75)

    def test_server_on_stdio(self):
        self.assert_stdio_server(MODERN, only=["tools/call"], passes=23)
