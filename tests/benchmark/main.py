"""The benchmark, which scripts/benchmark sets up and runs. It prints figures and asserts nothing."""

import argparse

from tests.benchmark import official, scale

PARTS = {
    "server": official.server,
    "client": official.client,
    "list": official.listing,
    "check": scale.check,
    "gate": scale.gate,
    "proxy": scale.proxy,
    "size": scale.size,
}

parser = argparse.ArgumentParser(prog="scripts/benchmark")
parser.add_argument("--runs", type=int, default=5, help="how many runs each median is of")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; by default all")
arguments = parser.parse_args()
for name in set(arguments.parts) - PARTS.keys():
    parser.error(f"no part is named {name}")
for name in arguments.parts or PARTS:
    PARTS[name](arguments.runs)
