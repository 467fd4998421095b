"""The pytest plugin: the fixture `mcpspar_serve`, and the marker `requirement`."""

from __future__ import annotations

import os
from collections.abc import Iterator

import pytest

from .program import Option
from .server import Server, serve


class Serve:
    """The value of `mcpspar_serve`, which is called like `mcpspar.serve`."""

    def __init__(self) -> None:
        self.of_fixtures: list[Server] = []
        self.of_test: list[Server] = []

    def __call__(
        self, scenario: str | os.PathLike[str] | None = None, *, stdio: bool = False, **options: Option
    ) -> Server:
        self.of_test.append(serve(scenario, stdio=stdio, **options))
        return self.of_test[-1]


def stop_all(servers: list[Server]) -> str:
    """Leaves out those that the test has ended itself."""
    return "".join(server.stop() for server in servers if not server.is_stopped)


def serve_of(item: pytest.Item) -> Serve:
    return getattr(item, "mcpspar_serve", None) or Serve()


@pytest.fixture
def mcpspar_serve(request: pytest.FixtureRequest) -> Iterator[Serve]:
    """Starts a scenario or a Lua mock as a server, and fails the test unless its traffic passes."""
    request.node.mcpspar_serve = started = Serve()
    yield started
    # These are left only by a test that failed, and the traffic may tell why.
    print(stop_all(started.of_test), end="")
    failure = stop_all(started.of_fixtures)
    if failure:
        pytest.fail(failure, pytrace=False)


@pytest.hookimpl(trylast=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    """What a fixture started has to outlast the fixture's client."""
    started = serve_of(item)
    started.of_fixtures, started.of_test = started.of_test, []


@pytest.hookimpl(trylast=True)
def pytest_runtest_call(item: pytest.Item) -> None:
    """Runs after the test's body, if that passed."""
    failure = stop_all(serve_of(item).of_test)
    if failure:
        pytest.fail(failure, pytrace=False)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "requirement(*ids): the test shows that these requirements are met, for `mcpspar gate --tests`"
    )


def pytest_itemcollected(item: pytest.Item) -> None:
    for marker in item.iter_markers("requirement"):
        # Other plugins have a marker of this name too, so what is not text is left alone.
        item.user_properties += [("requirement", name) for name in marker.args if isinstance(name, str)]
