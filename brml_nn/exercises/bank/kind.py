"""A kind of question: a function that draws random numbers and makes a question from them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import cycle, islice
from types import ModuleType
from typing import Any, Generic, TypeVar
from zlib import crc32

import numpy as np
from numpy.random import Generator

MAX_DRAWS = 5000
Q = TypeVar("Q")  # a short question, or a written one


class Redraw(Exception):
    """The numbers that were drawn would make a question ambiguous, too easy or too hard."""


def require(*conditions: object) -> None:
    """Give up on the numbers drawn so far, unless every condition holds. They are drawn again."""
    if not all(conditions):
        raise Redraw


def pick(rng: Generator, *values: Any) -> Any:
    """One of the values, at random. Unlike `rng.choice`, this keeps the value's type."""
    return values[rng.integers(len(values))]


@dataclass(frozen=True)
class Kind(Generic[Q]):
    """A kind of question. Each question drawn from it is called a variant.

    Teachers choose a kind by its `name`, such as "03-posterior", so a name never changes. Students
    see the `title`, so it must not give the answer away.
    """

    lesson: int
    name: str
    title: str
    make: Callable[[Generator], Q]

    def draw(self, seed: int | Generator | None = None) -> Q:
        """One variant. The same seed gives the same variant, and None gives a fresh one."""
        rng = self._generator(seed)
        for _ in range(MAX_DRAWS):
            try:
                return self.make(rng)
            except Redraw:
                continue
        raise RuntimeError(f"{self.name} drew no usable question in {MAX_DRAWS} tries.")

    def variants(self, count: int, seed: int | Generator | None = None) -> list[Q]:
        """`count` variants. They all differ, unless the kind has too few, and then some repeat."""
        rng = self._generator(seed)
        different: dict[Q, None] = {}  # a set that keeps its order
        for _ in range(10 * count):
            different[self.draw(rng)] = None
            if len(different) == count:
                break
        return list(islice(cycle(different), count))

    def _generator(self, seed: int | Generator | None) -> Generator:
        if seed is None or isinstance(seed, Generator):
            return np.random.default_rng(seed)
        # The name is mixed in, so that two kinds draw unrelated numbers from one seed.
        return np.random.default_rng([seed, crc32(self.name.encode())])


def kind(lesson: int, title: str) -> Callable[[Callable[[Generator], Q]], Kind[Q]]:
    """A decorator that makes a kind. On lesson 3, the function `bayes_rule` is "03-bayes-rule"."""

    def decorate(make: Callable[[Generator], Q]) -> Kind[Q]:
        name = f"{lesson:02}-{make.__name__.replace('_', '-')}"
        return Kind(lesson, name, title, make)

    return decorate


def kinds_in(modules: Iterable[ModuleType]) -> list[Kind]:
    """Every kind that these modules define, in the order in which they define them."""
    values = (value for module in modules for value in vars(module).values())
    return [value for value in values if isinstance(value, Kind)]
