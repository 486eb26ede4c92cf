"""Questions on lesson 12: your own data."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from ...plots.style import label
from ..bank.formatting import as_list, as_table
from ..bank.kind import kind, pick, require
from ..bank.messages import GAVE_DISTANCE
from ..bank.writing import numeric_question, with_picture
from ..checking.question import Question


@kind(12, "A distance with a missing value and a category")
def coded_distance(rng: Generator) -> Question:
    bill_sd, mass_sd = pick(rng, 4, 5), pick(rng, 400, 500, 800)
    bill_a, bill_b = rng.integers(35, 50, 2)
    mass, median, mean = 100 * rng.choice(np.arange(34, 48), 3, replace=False)
    require(bill_a != bill_b, abs(mean - median) <= 300)
    bill_term = ((bill_a - bill_b) / bill_sd) ** 2
    mass_term = ((mass - median) / mass_sd) ** 2
    r2 = bill_term + mass_term + 2
    islands = rng.permutation(["Biscoe", "Dream", "Torgersen"])
    birds = {
        "": ["Bill", "Mass", "Island"],
        "Bird A": [bill_a, mass, islands[0]],
        "Bird B": [bill_b, "missing", islands[1]],
    }
    return numeric_question(
        task=f"""The table gives three features of two birds.

        {as_table(birds)}

        In the training set, the bill has standard deviation {bill_sd}. The mass has mean {mean},
        median {median} and standard deviation {mass_sd}.

        Replace the missing value by the median. Standardise the bill and the mass. Give the island
        a one-hot encoding, made of 0s and 1s. What is then the squared Euclidean distance between
        the two birds?""",
        answer=r2,
        mistakes={
            """You added 1 for the island. The one-hot encodings of two different islands differ in
            two places, so they add 2.""": r2 - 1,
            "You left the island out of the distance.": r2 - 2,
            "You replaced the missing value by the mean. Use the median.": (
                r2 - mass_term + ((mass - mean) / mass_sd) ** 2
            ),
            GAVE_DISTANCE: r2**0.5,
        },
        solution=f"""The bills differ by {abs(bill_a - bill_b)}. After standardising, they add
        ({abs(bill_a - bill_b)}/{bill_sd})² = {bill_term:.3f} to the squared distance.

        Bird B's missing mass becomes the median, {median}. So the masses add
        ({abs(mass - median)}/{mass_sd})² = {mass_term:.3f}.

        The islands have encodings such as (1, 0, 0) and (0, 1, 0). These differ by 1 in two places,
        so they add 2. The total is **{r2:.3f}**.""",
        rtol=0.01,
    )


@kind(12, "Balanced accuracy from a confusion matrix")
def balanced_accuracy(rng: Generator) -> Question:
    sizes = rng.permutation([pick(rng, 100, 150, 200), pick(rng, 40, 50), pick(rng, 10, 20)])
    # As with a real classifier, a larger class has a higher recall, and attracts more errors.
    weights = np.diag(sizes**0.8 / 4) + np.sqrt(sizes) / 8
    counts = rng.multinomial(sizes, weights / weights.sum(axis=1, keepdims=True))
    correct = counts.diagonal()
    require(correct.min() > 0)
    recalls = correct / sizes
    accuracy = correct.sum() / sizes.sum()
    working = [f"{c}/{n} = {c / n:.3f}" for c, n in zip(correct, sizes, strict=True)]

    def draw(ax: Axes) -> None:
        ax.imshow(np.sqrt(counts), "Greys", vmin=0, vmax=2.5 * np.sqrt(counts.max()))
        for (i, j), count in np.ndenumerate(counts):
            ax.text(j, i, str(count), ha="center", va="center", fontsize=12)
        ax.set(xticks=range(3), xticklabels=list("ABC"), yticks=range(3), yticklabels=list("ABC"))
        ax.spines[:].set_visible(True)
        label(ax, "predicted class", "true class")

    question = numeric_question(
        task="""The picture shows the confusion matrix of a classifier on a test set. What is the
        balanced accuracy? Give it as a number between 0 and 1.""",
        answer=recalls.mean(),
        mistakes={
            """That is the ordinary accuracy, in which a large class counts more than a small one.
            The balanced accuracy is the mean of the three recalls.""": accuracy,
            """You divided by the total of each column, which gives the precision. For the recall,
            divide by the total of each row.""": np.mean(correct / counts.sum(axis=0)),
        },
        solution=f"""The recall of a class is the fraction of its examples that are classified
        correctly. In the matrix, this is the count on the diagonal divided by the total of its row.
        The three recalls are {as_list(working)}.

        The balanced accuracy is the mean of the recalls, **{recalls.mean():.3f}**. For comparison,
        the ordinary accuracy is {accuracy:.3f}.""",
        atol=0.01,
    )
    rows = (f"True {c} has {as_list(row)}." for c, row in zip("ABC", counts, strict=True))
    return with_picture(question, f"Counts predicted as A, B and C. {' '.join(rows)}", draw)


@kind(12, "Equal priors for a rare class")
def equal_priors(rng: Generator) -> Question:
    sizes = np.array([10 * rng.integers(10, 40), 5 * rng.integers(2, 9)])
    sums = np.array([rng.integers(15, 80), rng.integers(2, 16)])
    means = sums / sizes
    p = means[1] / means.sum()
    require(0.2 < p < 0.9, means.min() > 0.1, means.max() < 0.8)
    return numeric_question(
        task=f"""A common class has {sizes[0]} training rows, and a rare class has {sizes[1]}. At a
        query, the kernel sum is {sums[0]} for the common class, and {sums[1]} for the rare class.
        You want a high balanced accuracy, so you give the two classes equal priors. What is then
        the posterior probability of the rare class?""",
        answer=p,
        mistakes={
            """You compared the kernel sums. That is right only when the priors are proportional to
            the class sizes. With equal priors, divide each sum by its class's size first.""": (
                sums[1] / sums.sum()
            ),
            "That is the posterior of the common class. The question asks about the rare one.": (
                1 - p
            ),
            "You divided one density by the other. Divide by the sum of the two densities.": (
                p / (1 - p)
            ),
        },
        solution=f"""The density of a class is proportional to its kernel sum divided by its size.
        This gives {sums[0]}/{sizes[0]} = {means[0]:.4g} for the common class, and
        {sums[1]}/{sizes[1]} = {means[1]:.4g} for the rare class.

        The priors are equal, so they cancel in Bayes' rule. The posterior of the rare class is
        {means[1]:.4g}/({means[0]:.4g} + {means[1]:.4g}) = **{p:.3f}**.

        With priors proportional to the class sizes, it would be {sums[1] / sums.sum():.3f}.""",
        atol=0.01,
    )
