"""A quiz as plain data. Its variants are drawn once, and every file is written from them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

from joblib import Parallel, cpu_count, delayed
from tqdm import tqdm

from ...exercises.bank.kind import Kind
from ...exercises.checking.question import Question
from .selection import marks
from .written import WrittenQuestion

PICTURES_PER_PROCESS = 40  # fewer would hardly repay the time that a process takes to start


@dataclass(frozen=True)
class Variant:
    """One question that was drawn from a kind, with its picture if it has one."""

    kind: Kind
    paper_number: int
    question: Question | WrittenQuestion
    png: bytes | None

    @property
    def name(self) -> str:
        return f"{self.kind.name}-{self.paper_number:03}"

    @property
    def marks(self) -> int:
        return marks(self.kind)

    @property
    def form(self) -> str:
        """How the student answers: "number", "choice" or "written"."""
        if isinstance(self.question, WrittenQuestion):
            return "written"
        return "choice" if self.question.options else "number"


def draw_variants(kinds: Sequence[Kind], count: int, seed: int) -> list[list[Variant]]:
    """For each kind, a variant for each of `count` papers."""
    drawn = {kind: kind.variants(count, seed) for kind in kinds}
    pngs = _draw_pictures(set().union(*drawn.values()))
    groups = []
    for kind, questions in drawn.items():
        numbered = enumerate(questions, 1)
        groups.append([Variant(kind, n, question, pngs.get(question)) for n, question in numbered])
    return groups


def _draw_pictures(questions: Iterable[object]) -> dict[object, bytes]:
    """The picture of each question that has one. They take most of a quiz's time."""
    illustrated = [q for q in questions if isinstance(q, Question) and q.figure]
    n_processes = min(cpu_count(), 1 + len(illustrated) // PICTURES_PER_PROCESS)
    in_parallel = Parallel(n_processes, return_as="generator")
    pngs = in_parallel(delayed(Question.png)(question) for question in illustrated)
    progress = tqdm(pngs, "Drawing", len(illustrated), unit=" pictures", disable=not illustrated)
    return dict(zip(illustrated, progress, strict=True))


@dataclass(frozen=True)
class Quiz:
    """`groups` has one entry for each kind of question, which holds that kind's variants."""

    groups: Sequence[Sequence[Variant]]
    minutes: int
    seed: int

    @property
    def papers(self) -> list[tuple[Variant, ...]]:
        return list(zip(*self.groups, strict=True))

    @property
    def marks(self) -> int:
        """The total marks of one paper."""
        return sum(group[0].marks for group in self.groups)

    @property
    def pictures(self) -> dict[str, bytes]:
        """Every picture, by its file name."""
        variants = (variant for group in self.groups for variant in group)
        return {f"{variant.name}.png": variant.png for variant in variants if variant.png}

    @cached_property
    def code(self) -> str:
        """Six characters that match papers to their key, and keep two imported quizzes apart.

        They are a hash of the questions, so they do not reveal the seed.
        """
        questions = (variant.question for group in self.groups for variant in group)
        text = "".join(question.task + question.solution for question in questions)
        return sha256(text.encode()).hexdigest()[:6]

    @property
    def title(self) -> str:
        return f"Nearest neighbours, quiz {self.code}"

    @property
    def command_options(self) -> str:
        """The options of `brml-nn quiz` that make this same quiz again."""
        names = ",".join(group[0].kind.name for group in self.groups)
        return (
            f"--questions {names} --minutes {self.minutes} "
            f"--variants {len(self.papers)} --seed {self.seed}"
        )
