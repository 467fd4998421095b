"""A client's fault is reported under one ID, and what a client never did gets no verdict."""

import json

from tests.support import Case, reference, subject, verdicts

MODERN, LEGACY = "2026-07-28", "2025-11-25"


class ClientCase(Case):
    def play(self, scenario, command, *options, revision=MODERN):
        self.mcpspar("client", "--out", "out", "--transport", "http", "--revision", revision, "--profile", "all",
                     "--scenario", f"client/{scenario}", *options, "--", *command)
        self.assertNotIn("error", [run["verdict"] for run in self.results()["scenarios"]])
        return verdicts(self.results(), revision)

    @staticmethod
    def broken(judged):
        return [name for name, verdict in judged.items() if verdict in ("fail", "warn")]


class OAuthRequests(ClientCase):
    def test_a_malformed_request_breaks_one_requirement(self):
        for fault, requirement in {
            "sends no response_type": "auth:authorization-request:well-formed",
            "posts JSON": "auth:token-request:well-formed",
            "posts its parameters in the URL": "auth:token-request:well-formed",
            "sends no grant_type": "auth:token-request:well-formed",
            "redeems for another port than it authorized for": "auth:redirect:same-in-token-request",
        }.items():
            with self.subTest(fault):
                self.assertEqual(self.broken(self.play("auth/code-flow", reference("client", fault))), [requirement])


class LostStream(ClientCase):
    def test_a_client_that_is_still_waiting_has_broken_only_the_policy(self):
        waiting = reference("client", "waits on a stream that has ended")
        judged = self.play("http/lost-stream", waiting, "--timeout", "2s")
        self.assertEqual(self.broken(judged), ["jsonrpc:request:fails-when-lost"])
        self.assertEqual(judged["http:stream:lost-request-reissued"], "not-exercised")


class NothingSent(ClientCase):
    def unsent(self, outcome):
        return subject("unsent_calls", json.dumps(outcome), *reference("client"))

    def test_a_call_that_was_never_sent_is_neither_passed_nor_blamed(self):
        for scenario, requirement in {
            "http/mirrored-values": "http:params:mirrored",
            "logging/any-data": "logging:message:any-data-tolerated",
            "cancellation/invalid": "cancellation:notice:invalid-is-ignored",
        }.items():
            for outcome in {"result": {}}, {"error": {"message": "no"}}:
                with self.subTest(scenario, **outcome):
                    self.assertEqual(self.play(scenario, self.unsent(outcome))[requirement], "not-exercised")

    def test_no_new_session_is_due_without_a_404(self):
        judged = self.play("sessions/forgotten/on-post", self.unsent({"error": {"message": "no"}}), revision=LEGACY)
        self.assertEqual(judged["session:ended:initializes-anew"], "not-exercised")
