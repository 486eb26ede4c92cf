"""Questions on lesson 13: new speakers, new days."""

from numpy.random import Generator

from ..bank.formatting import as_list, as_sum
from ..bank.kind import kind, pick, require
from ..bank.writing import multiple_choice, numeric_question
from ..checking.question import Question

# For each study: what a row is, the subjects that give the rows, and the sites of the subjects.
STUDIES = [
    ("scans", "patients", "clinics"),
    ("essays", "pupils", "schools"),
    ("milk samples", "cows", "farms"),
    ("recordings", "machines", "factories"),
    ("photographs", "trees", "orchards"),
    ("calls", "speakers", "offices"),
]


@kind(13, "The effective sample size")
def effective_size(rng: Generator) -> Question:
    group_size = pick(rng, 20, 25, 40, 50)
    n = 4 * group_size
    correct = rng.integers(group_size // 4, group_size + 1, 4)
    require(correct.sum() % 4 == 0)
    p = correct.sum() / n
    squares = (correct - correct.mean()) ** 2
    v = 4 / 3 * squares.sum() / n**2
    require(v > 2 * p * (1 - p) / n)
    size = p * (1 - p) / v
    return numeric_question(
        task=f"""Four speakers gave {group_size} test rows each. For the four speakers, a classifier
        got {as_list(correct)} rows correct. Rows from one speaker are not independent, so we treat
        each speaker as a group, and estimate the variance of the overall accuracy $p$ by

        $v = \\dfrac{{G}}{{G - 1}} \\, \\dfrac{{\\sum_g (c_g - p \\, n_g)^2}}{{n^2}}$.

        Here $G$ is the number of groups, and $n$ is the total number of rows. Group $g$ has $n_g$
        rows, of which $c_g$ are correct.

        The effective sample size is the number of independent rows that would give the same
        variance, at the same accuracy. What is it? Do not round it to a whole number.""",
        answer=size,
        mistakes={
            "You left out the factor G/(G − 1).": size * 4 / 3,
            """That is the variance v. With m independent rows, the variance would be p(1 − p)/m.
            Set this equal to v, and solve for m.""": v,
            """That is the actual number of rows. Rows from one speaker tend to be right or wrong
            together, so the effective sample size is smaller.""": n,
            f"""That is how many of these rows give as much information as one independent row.
            Divide {n} by it.""": n / size,
        },
        solution=f"""The overall accuracy is p = {correct.sum()}/{n} = {p:.4g}. At that accuracy, we
        would expect {correct.mean():g} correct rows from each speaker. The squared differences from
        {correct.mean():g} add up to {as_sum(squares)} = {squares.sum():g}. So
        v = (4/3) × {squares.sum():g}/{n}² = {v:.4g}.

        With m independent rows, the variance of the accuracy would be p(1 − p)/m. Set this equal to
        v, and solve for m. The effective sample size is {p * (1 - p):.4f}/{v:.4g} =
        **{size:.3g}**.""",
        rtol=0.05,
    )


@kind(13, "Choose the folds for cross-validation")
def folds(rng: Generator) -> Question:
    rows, subjects, sites = pick(rng, *STUDIES)
    no_drift = "Nothing changes with time."
    # For each way to make the folds: a use that it suits, and what it tests the classifier on.
    designs = {
        f"Shuffle the {rows}": (
            f"to label the rest of an archive. The study's {rows} were drawn at random from that "
            f"archive, which holds more {rows} from the same {subjects} and the same year.",
            f"new {rows} from known {subjects}",
        ),
        f"Hold out whole {subjects}": (
            f"on other {subjects} at these same {sites}. {no_drift}",
            f"new {subjects} at known {sites}",
        ),
        f"Hold out whole {sites}": (
            f"at {sites} that were not in the study. {no_drift}",
            f"new {sites}",
        ),
        "Train on earlier months, and test on later months": (
            f"on next year's {rows} from these same {subjects}. Conditions drift over time.",
            "data from a later time",
        ),
    }
    answer = pick(rng, *designs)
    use, tested_on = designs[answer]
    return multiple_choice(
        task=f"""A study ran for one year at {rng.integers(6, 13)} {sites}, with
        {rng.integers(8, 30)} {subjects} at each. It labelled {rng.integers(12, 40)} {rows} from
        each of the {subjects}. The {subjects} differ from each other, and so do the {sites}.

        A classifier trained on these data will be used {use} Which way of making the folds gives
        the best estimate of its accuracy in that use?""",
        answer=answer,
        options={
            option: f"""Those folds test the classifier on {test_data}. That does not match how the
            classifier will be used."""
            for option, (_, test_data) in designs.items()
        },
        solution=f"""The test folds should differ from the training folds in the same way that the
        future data will differ from the study. Here the classifier will be used on {tested_on}, so
        that is what we must test it on. **{answer}.**""",
    )
