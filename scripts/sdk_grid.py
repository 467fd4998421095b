"""One HTML page of all SDKs by requirement. It lies beside the folders of their runs, and links to their reports."""

from collections import defaultdict
from html import escape
from pathlib import Path
from typing import Any

Results = dict[str, Any]
Row = dict[str, Any]

STYLE = Path(__file__).with_suffix(".css").read_text()
LEVELS = ["MUST", "SHOULD", "POLICY"]

# What a cell says, from the worst verdict to the least telling.
WORDS = {"fail": "fail", "warn": "warn", "error": "error", "pass": "pass", "not-exercised": "?", "not-applicable": "–"}
JUDGED = ("fail", "warn", "pass")

INTRODUCTION = """<p>Each figure is the requirements that passed, of those that were judged. Open an area for its
requirements. A cell has the worst verdict of all revisions and transports: point at it for the reason, or follow it to
the exchange. A requirement on which no SDK was judged is left out.</p>
<p class="key"><span class="pass">all passed</span> <span class="warn">a warning</span>
<span class="fail">a failure</span> <span><b>?</b> not exercised</span> <span><b>–</b> not applicable</span></p>"""


def reason(row: Row, results: Results) -> str | None:
    """That of the baseline's entry for a broken row's example."""
    where = {**row["example"], "revision": row["revision"]}
    for entry in results.get("baseline", []):
        fits = all(entry.get(key) in (None, where[key]) for key in ("transport", "revision"))
        # An entry may name a folder of scenarios.
        fits &= "scenario" not in entry or f"{where['scenario']}/".startswith(f"{entry['scenario']}/")
        if entry["id"] == row["id"] and fits and "reason" in entry:
            return str(entry["reason"])
    return None


class Column:
    """One SDK in one role."""

    def __init__(self, sdk: str, role: str, results: Results) -> None:
        self.sdk, self.role, self.results = sdk, role, results
        self.rows: dict[str, list[Row]] = defaultdict(list)
        # The newest revision comes first among those with the worst verdict.
        for row in sorted(results["requirements"], key=lambda row: row["revision"], reverse=True):
            if not row.get("unobservable"):
                self.rows[row["id"]].append(row)

    def worst(self, name: str) -> Row:
        rows = self.rows.get(name) or [{"verdict": "not-applicable", "reason": "not in this SDK's revisions"}]
        return min(rows, key=lambda row: list(WORDS).index(row["verdict"]))

    def heading(self) -> str:
        """Columns compare only as far as they were run alike, so it says how this one was."""
        revisions = {row["revision"] for row in self.results["requirements"] if row["verdict"] in JUDGED}
        transports = sorted({run["transport"] for run in self.results["scenarios"]})
        extent = f"{len(revisions)} revision{'s' * (len(revisions) > 1)}"
        lines = [self.results["subject"].get("version", ""), extent, ", ".join(transports)]
        small = "".join(f"<small>{escape(text)}</small>" for text in lines)
        return f'<span title="{", ".join(sorted(revisions))}">{escape(self.sdk)}{small}</span>'

    def score(self, names: list[str]) -> str:
        verdicts = [verdict for name in names if (verdict := self.worst(name)["verdict"]) in JUDGED]
        if not verdicts:
            return '<span class="none">–</span>'
        passed = verdicts.count("pass")
        kind = "pass" if passed == len(verdicts) else "fail" if "fail" in verdicts else "warn"
        return f'<span class="{kind}">{passed} / {len(verdicts)}</span>'

    def cell(self, name: str) -> str:
        row = self.worst(name)
        verdict = row["verdict"]
        if verdict not in ("fail", "warn"):
            kind = "pass" if verdict == "pass" else "none"
            return f'<span class="{kind}" title="{escape(row.get("reason", ""))}">{WORDS[verdict]}</span>'
        revisions = ", ".join(other["revision"] for other in self.rows[name] if other["verdict"] == verdict)
        why = f"{reason(row, self.results) or 'Observed: ' + str(row['example'].get('observed'))} ({revisions})"
        run = "auth" if name.startswith("auth:") else row["example"]["transport"]
        run = "client" if self.role == "client" else run
        target = f"{self.sdk}-{run}/report.html#{name}/{self.role}/{row['revision']}"
        return f'<a class="{verdict}" href="{escape(target)}" title="{escape(why)}">{verdict}</a>'


def line(title: str, cells: list[str], tag: str = "div", kind: str = "") -> str:
    return f'<{tag} class="line {kind}"><span>{title}</span>{"".join(cells)}</{tag}>\n'


def grid(role: str, columns: list[Column]) -> str:
    about = {
        name: rows[0]
        for column in columns
        for name, rows in column.rows.items()
        if column.worst(name)["verdict"] in JUDGED
    }
    parts = [line(f"<h2>{role.title()}s</h2>", [column.heading() for column in columns], kind="head")]
    for level in LEVELS:
        names = [name for name, row in about.items() if row["level"] == level]
        parts.append(line(f"Every {level}", [column.score(names) for column in columns], kind="total"))
    for area in sorted({name.partition(":")[0] for name in about}):
        names = sorted(name for name in about if name.startswith(area + ":"))
        parts += ["<details>", line(escape(area), [column.score(names) for column in columns], "summary")]
        for name in names:
            row = about[name]
            link = f' href="{escape(row["link"])}"' if "link" in row else ""
            title = f"<a{link}>{escape(name)}</a> <i>{row['level']}</i><small>{escape(row['summary'])}</small>"
            parts.append(line(title, [column.cell(name) for column in columns]))
        parts.append("</details>")
    return f'<section id="{role}s" style="--columns: {len(columns)}">\n{"".join(parts)}</section>\n'


def page(by_sdk: dict[str, dict[str, Results]]) -> str:
    """`by_sdk` has the results of each SDK, by role."""
    columns: dict[str, list[Column]] = defaultdict(list)
    for sdk, by_role in by_sdk.items():
        for role, results in by_role.items():
            columns[role].append(Column(sdk, role, results))
    title = "MCP SDKs by requirement"
    links = " · ".join(f'<a href="#{role}s">{role.title()}s</a>' for role in sorted(columns))
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">\n'
        f"<title>{title}</title><style>{STYLE}</style>\n<h1>{title}</h1><nav>{links}</nav>{INTRODUCTION}\n"
        + "".join(grid(role, columns[role]) for role in sorted(columns))
    )
