"""How many plain requests to the assistant are carried out: `python -m benchmarks.plain_requests [FILE...]`.

A language model that had not seen the grammar wrote the files in `requests/`, and labelled each request with its
result: `none`, `add` or `change` with the whole schedule, `delete`, `on`, or `off`, for which deleting is right too.
Each request is sent alone to a folder that has the file's rules, with no model to help.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

import knowlint
from benchmarks.harness import Report
from knowlint.formats.assistant.schedule import schedule_of


def rules_after(text: str, rules: list[dict]) -> list[dict]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "assistant_memory", "explicit_rules.json")).parent.mkdir()
        path.write_text(json.dumps(rules), encoding="utf-8")
        knowlint.handle_message(text, root=folder)
        return json.loads(path.read_bytes())


def has_schedule(rules: list[dict], wanted: dict) -> bool:
    schedules = [schedule_of(rule) for rule in rules]
    times = {(each.time and "{:02}:{:02}".format(*each.time), each.silence) for each in schedules}
    days = {day for each in schedules for day in each.days}
    return times == {(wanted["time"], wanted["silence"])} and days == set(wanted["days"])


def is_right(expected: dict, before: list[dict], after: list[dict]) -> bool:
    gone, new = [each for each in before if each not in after], [each for each in after if each not in before]
    if "add" in expected:
        return not gone and has_schedule(new, expected["add"])
    action = next((key for key in ("change", "delete", "on", "off") if key in expected), None)
    if not action or [each["id"] for each in gone] != [expected[action]]:
        return False
    if action == "change":
        return has_schedule(new, expected) and new[0]["active"] == gone[0]["active"]
    switched = [gone[0] | {"active": action == "on"}]
    return new in {"delete": ([],), "on": (switched,), "off": ([], switched)}[action]


def measure(report: Report, path: Path) -> None:
    cases = json.loads(path.read_bytes())
    rules, done, wrong = cases["rules"], 0, 0
    for request in cases["requests"]:
        if (after := rules_after(request["text"], rules)) != rules:
            done += (right := is_right(request["expect"], rules, after))
            wrong += not right
    doable = sum("none" not in request["expect"] for request in cases["requests"])
    report.at_least(f"{path.name}: requests that are done", done / doable, 0.9, f"{done} of {doable}")
    report.at_most(f"{path.name}: wrong changes", wrong, 0, f"of {len(cases['requests'])} requests")


if __name__ == "__main__":
    os.environ.pop("ANTHROPIC_API_KEY", None)
    report = Report()
    for name in sys.argv[1:] or sorted(Path(__file__).with_name("requests").glob("*.json")):
        measure(report, Path(name))
    raise SystemExit(report.missed)
