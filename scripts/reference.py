#!/usr/bin/env python3
"""Writes the pages that come from the program: scripts/reference.py [--check] PROGRAM"""

import argparse
import itertools
import json
import re
import subprocess
from collections.abc import Callable
from typing import Any

from pages import ROOT, as_text, table, with_part

Item = dict[str, Any]


def listed(program: str, what: str) -> list[Item]:
    items: list[Item] = json.loads(subprocess.check_output([program, "list", what, "--format", "json"]))
    return items


def by_area(requirements: list[Item], render: Callable[[list[Item]], str]) -> str:
    areas = itertools.groupby(requirements, lambda requirement: requirement["id"].split(":")[0])
    return "\n".join(f"## {area}\n\n{render(list(members))}" for area, members in areas)


def applies_to(requirement: Item) -> str:
    roles, revisions, transports = (requirement[key] for key in ("roles", "revisions", "transports"))
    span = revisions[0] if len(revisions) == 1 else f"{revisions[-1]} to {revisions[0]}"
    return ", ".join([roles[0] if len(roles) == 1 else "both", span, *(transports if len(transports) == 1 else [])])


def requirement_row(requirement: Item) -> list[str]:
    link = requirement["links"].get(requirement["revisions"][0])
    name = f"`{requirement['id']}`"
    always = ", and by default" if requirement.get("by_default") else ""
    level = requirement["level"] + (f" (`{requirement['profile']}`{always})" if "profile" in requirement else "")
    status = (
        f" **{requirement['status'].title()}:** {as_text(requirement['reason'])}" if "reason" in requirement else ""
    )
    partial = f" **In part.** Left out: {as_text(requirement['partial'])}" if "partial" in requirement else ""
    rule = as_text(requirement["summary"]) + status + partial
    return [f"[{name}]({link})" if link else name, level, applies_to(requirement), rule]


def requirements_page(program: str) -> str:
    head = ["ID", "Level", "Binds", "Rule"]
    return by_area(listed(program, "requirements"), lambda members: table(head, map(requirement_row, members)))


def option_row(option: Item) -> list[str]:
    key = option["key"] and f"`{option['key']}`" + (" of a subject" if option["of_subject"] else "")
    meaning = re.sub(r"docs/([\w.-]+)", r"[\1](\1)", as_text(option["help"]))
    repeatable = " (repeatable)" if option["repeatable"] else ""
    return [f"`{option['term']}`", meaning + repeatable, ", ".join(option["commands"]), key]


def options_page(program: str) -> str:
    options = json.loads(subprocess.check_output([program, "internal", "options"]))
    return table(["Option", "Meaning", "Commands", "Key in `mcpspar.yml`"], map(option_row, options))


def file_of(name: str) -> str:
    return "/".join(name.split("/")[:3])


def counterparts_page(program: str) -> str:
    scenarios = listed(program, "scenarios")
    names = [scenario["name"] for scenario in scenarios]

    def shortened(chosen: set[str]) -> str:
        """A file's name stands for its cases, where all of them are chosen."""
        files = set(map(file_of, chosen))
        whole = {file for file in files if all(name in chosen for name in names if name.startswith(file + "/"))}
        return ", ".join(f"`{name}`" for name in sorted(whole | {n for n in chosen if file_of(n) not in whole}))

    counterparts: dict[tuple[str, str], set[str]] = {}
    for scenario in scenarios:
        for official in scenario.get("official", []):
            counterparts.setdefault((scenario["roles"][0], official), set()).add(scenario["name"])
    rows = ([role, f"`{official}`", shortened(chosen)] for (role, official), chosen in sorted(counterparts.items()))
    return table(["Role", "Official scenario", "Counterparts"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only say whether the pages are current")
    parser.add_argument("program")
    arguments = parser.parse_args()
    pages = {"requirements": requirements_page, "options": options_page, "official": counterparts_page}
    for name, render in pages.items():
        page = ROOT / "docs" / f"{name}.md"
        text = with_part(page, render(arguments.program))
        if not arguments.check:
            page.write_text(text)
        elif text != page.read_text():
            raise SystemExit(f"docs/{name}.md is out of date; run scripts/reference.py build/mcpspar")


if __name__ == "__main__":
    main()
