"""A written question and its marking scheme, as plain data."""

from dataclasses import dataclass
from string import ascii_lowercase

from ....exercises.bank.formatting import tidy


@dataclass(frozen=True)
class Part:
    """One part of a question. `steps` is its marking scheme, and each step earns one mark."""

    task: str
    steps: tuple[str, ...]


@dataclass(frozen=True)
class WrittenQuestion:
    """An introduction, followed by parts. All the text is Markdown, with TeX between dollars."""

    introduction: str
    parts: tuple[Part, ...]

    @property
    def task(self) -> str:
        """The whole question, with no space to write."""
        return "\n\n".join([self.introduction, *(part.task for part in self.parts)])

    @property
    def solution(self) -> str:
        """The marking scheme: each part again, followed by a list of its steps."""
        paragraphs = []
        for part in self.parts:
            paragraphs.append(part.task)
            paragraphs.append("\n".join(f"- {step}" for step in part.steps))
        return "\n\n".join(paragraphs)


def written_question(introduction: str, parts: dict[str, list[str]]) -> WrittenQuestion:
    """`parts` maps each part's task to its steps. The parts get their letters and marks here."""
    labelled = []
    for letter, (task, steps) in zip(ascii_lowercase, parts.items(), strict=False):
        task = f"**({letter})** {tidy(task)} *({len(steps)}\N{NO-BREAK SPACE}marks)*"
        labelled.append(Part(task, tuple(map(tidy, steps))))
    return WrittenQuestion(tidy(introduction), tuple(labelled))
