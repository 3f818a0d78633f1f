"""What the operations return. The fields are the JSON output, and `words` is the reply."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Protocol

from knowlint.formats.assistant.schedule import is_active, schedule_of
from knowlint.formats.assistant.wording import Words, joined, same
from knowlint.model.problem import Severity
from knowlint.results import ReportedFinding
from knowlint.text.json_edit import one_line
from knowlint.text.values import get_text

Rule = dict[str, Any]
NoteKind = Literal["fact", "rule"]
Sections = dict[str, list[str]]
_NOTHING = Words("(none)", "(없음)")


class Result(Protocol):
    def words(self) -> Words: ...


@dataclass(frozen=True)
class Note:
    """A fact or a contextual rule that is to be stored."""

    kind: NoteKind
    text: str
    section: str = ""
    confidence: float = 1.0
    replaces: str | None = None
    """The text of a stored line that has changed into this one."""


@dataclass(frozen=True)
class NoteChange:
    kind: NoteKind
    section: str
    old: str | None
    new: str | None
    """None if the line was deleted."""

    def words(self) -> Words:
        en, ko = ("fact", "사실") if self.kind == "fact" else ("contextual rule", "상황별 규칙")
        where = f" ({self.section})" if self.section else ""
        if self.new is None:
            return Words(f"Deleted a {en}{where}: {self.old}", f"{ko}을 삭제했어요{where}: {self.old}")
        if self.old is None:
            return Words(f"Added a {en}{where}: {self.new}", f"{ko}을 추가했어요{where}: {self.new}")
        if self.old == self.new:
            return Words(f"Already known{where}: {self.new}", f"이미 알고 있어요{where}: {self.new}")
        return Words(
            f"Replaced a {en}{where}\n  was: {self.old}\n  now: {self.new}",
            f"{ko}을 바꿨어요{where}\n  이전: {self.old}\n  지금: {self.new}",
        )


@dataclass(frozen=True)
class RuleChange:
    old: Rule | None
    new: Rule | None

    def words(self) -> Words:
        if self.new is None:
            # The whole rule, so that a deletion can be taken back.
            return Words(f"Deleted the rule {one_line(self.old)}", f"규칙을 삭제했어요: {one_line(self.old)}")
        if self.old is None:
            return joined([Words("Added the rule", "규칙을 추가했어요:"), rule_in_words(self.new)], " ")
        if self.old == self.new:
            return joined([Words("Already so:", "이미 그렇게 되어 있어요:"), rule_in_words(self.new)], " ")
        was, now = rule_in_words(self.old), rule_in_words(self.new)
        return Words(
            f"Changed the rule\n  was: {was.en}\n  now: {now.en}",
            f"규칙을 바꿨어요\n  이전: {was.ko}\n  지금: {now.ko}",
        )


@dataclass(frozen=True)
class Changed:
    rules: list[RuleChange] = field(default_factory=list)
    notes: list[NoteChange] = field(default_factory=list)
    skipped: list[Note] = field(default_factory=list)
    """Extracted, but with a confidence under the threshold."""

    def words(self) -> Words:
        lines = [change.words() for change in self.rules] + [change.words() for change in self.notes]
        lines += [
            Words(
                f"Not sure enough to store ({note.confidence:g}): {note.text}",
                f"확신이 부족해 저장하지 않았어요 ({note.confidence:g}): {note.text}",
            )
            for note in self.skipped
        ]
        return joined(lines or [Words("Nothing new to remember.", "새로 기억할 내용은 없어요.")])


@dataclass(frozen=True)
class Status:
    folder: str
    facts: int | None
    """A count is None if its file is damaged."""
    contextual_rules: int | None
    explicit_rules: int | None
    messages: int
    extraction_lacks: str | None

    def words(self) -> Words:
        rows = (
            (Words("Folder", "폴더"), self.folder or "."),
            (Words("Facts", "사실"), self.facts),
            (Words("Contextual rules", "상황별 규칙"), self.contextual_rules),
            (Words("Explicit rules", "명시적 규칙"), self.explicit_rules),
            (Words("Logged messages", "기록된 메시지"), self.messages),
        )
        damaged = Words("the file cannot be read", "파일을 읽을 수 없음")
        lines = [joined([label, damaged if value is None else same(str(value))], ": ") for label, value in rows]
        lacks = self.extraction_lacks
        state = Words(lacks, f"사용할 수 없음 ({lacks})") if lacks else Words("ready", "사용 가능")
        return joined([*lines, joined([Words("Extraction", "추출"), state], ": ")])


@dataclass(frozen=True)
class Rules:
    rules: list[Rule]

    def words(self) -> Words:
        return _listed(Words("Explicit rules", "명시적 규칙"), [rule_in_words(rule) for rule in self.rules])


@dataclass(frozen=True)
class Contents:
    facts: Sections
    contextual_rules: Sections
    explicit_rules: list[Rule]
    problems: list[str]
    """The files that could not be read."""

    def words(self) -> Words:
        parts = [
            _listed(title, [same(f"{name} / {text}" if name else text) for name in lines for text in lines[name]])
            for title, lines in (
                (Words("Facts", "사실"), self.facts),
                (Words("Contextual rules", "상황별 규칙"), self.contextual_rules),
            )
        ]
        damaged = [Words(f"{path} cannot be read.", f"{path} 파일을 읽을 수 없어요.") for path in self.problems]
        return joined([*parts, Rules(self.explicit_rules).words(), *damaged], "\n\n")


@dataclass(frozen=True)
class Firing:
    rule: Rule
    due: Annotated[bool, "It fires in this minute."]
    next: str | None
    """None if the rule is off or invalid, or waits for a silence and no message has been logged."""


@dataclass(frozen=True)
class Due:
    at: str
    rules: list[Firing]

    def words(self) -> Words:
        at = _minute(self.at)
        due = [rule_in_words(each.rule) for each in self.rules if each.due]
        coming = [
            joined(
                [same(_minute(each.next)) if each.next else Words("never", "예정 없음"), rule_in_words(each.rule)], "  "
            )
            for each in sorted(self.rules, key=lambda each: (not each.next, each.next or ""))
        ]
        return joined(
            [_listed(Words(f"Due at {at}", f"{at}에 울릴 규칙"), due), _listed(Words("Next", "다음"), coming)], "\n\n"
        )


@dataclass(frozen=True)
class Validation:
    findings: list[ReportedFinding]
    """After fixing, those that remain."""
    fixed: int

    @property
    def exit_code(self) -> int:
        return int(any(finding.severity == Severity.ERROR for finding in self.findings))

    def words(self) -> Words:
        lines = [Words(f"Problems fixed: {self.fixed}", f"{self.fixed}개를 고쳤어요.")] if self.fixed else []
        if not self.findings:
            return joined([*lines, Words("No problems found.", "문제가 없어요.")])
        found = [
            same(f"{each.path}:{each.line}: {each.severity}[{each.rule}] {each.message}") for each in self.findings
        ]
        lines.append(_listed(Words(f"Problems: {len(found)}", f"문제 {len(found)}개"), found))
        if any(finding.fixable for finding in self.findings):
            lines.append(
                Words(
                    "`!memory validate fix` mends those that it can.", "`!메모리 검증 수정`으로 일부는 고칠 수 있어요."
                )
            )
        return joined(lines)


@dataclass(frozen=True)
class Preferences:
    """The settings that a chat may see and change."""

    threshold: float
    auto_analysis: bool
    model: str
    timezone: str | None

    def words(self) -> Words:
        switch = Words("on", "켜짐") if self.auto_analysis else Words("off", "꺼짐")
        return Words(
            f"threshold: {self.threshold:g}\nauto-analysis: {switch.en}\nmodel: {self.model}\n"
            f"timezone: {self.timezone or 'local'}",
            f"임계값: {self.threshold:g}\n자동분석: {switch.ko}\n모델: {self.model}\n시간대: {self.timezone or '기본'}",
        )


def _listed(title: Words, items: list[Words]) -> Words:
    return joined([title, *([joined([same("-"), item], " ") for item in items] or [_NOTHING])])


def _minute(time: str) -> str:
    return f"{time[:10]} {time[11:16]} {time[19:]}"


def rule_in_words(rule: Rule) -> Words:
    schedule, name, action = schedule_of(rule), get_text(rule, "name"), get_text(rule, "action_description")
    parts = [
        same(f"{name} [{get_text(rule, 'id')}]:"),
        schedule.words() if schedule else Words("invalid conditions", "조건 오류"),
        same(f"- {action}" if action else ""),
        same("") if is_active(rule) else Words("(off)", "(꺼짐)"),
    ]
    return joined(parts, " ")
