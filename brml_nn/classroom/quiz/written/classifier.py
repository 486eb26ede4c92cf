"""Written questions on the derivation of Exercise 14.2, from lessons 02 to 05."""

import numpy as np
from numpy.random import Generator
from scipy.special import logsumexp, softmax

from ....exercises.bank.formatting import as_list, as_sum, as_table
from ....exercises.bank.kind import kind, pick, require
from .question import WrittenQuestion, written_question


def _power(base: str, exponent: int) -> str:
    """TeX for a power, with an exponent of 1 left out."""
    return base if exponent == 1 else f"{base}^{exponent}"


@kind(2, "A density estimate with another kernel")
def written_kernel(rng: Generator) -> WrittenQuestion:
    power, h = pick(rng, 1, 2, 3, 4), pick(rng, 4, 5)
    positions = rng.choice(16, 5, replace=False)
    x, points = positions[0], np.sort(positions[1:])
    distances = np.abs(points - x)
    require(np.sum(distances < h) == 2, np.any(distances > h))
    constant = (power + 1) / (2 * power)
    kernels = constant / h * np.maximum(0, 1 - (distances / h) ** power)
    nearest = np.sort(np.abs(points - points[:, None]))[:, 1]
    require(nearest.min() < nearest.max())
    return written_question(
        f"""A kernel density estimate on a line does not have to use Gaussians. This question uses
        the kernel $K(u) = c \\, (1 - {_power("|u/h|", power)})$ for $|u| < h$, and $K(u) = 0$
        elsewhere. Here $u$ is the difference between the query and a training point, and $h > 0$ is
        the bandwidth. The training points are {as_list(points)}.""",
        {
            "Find the constant $c$, in terms of $h$, that makes $K$ a probability density.": [
                r"Requires that $\int_{-h}^{h} K(u) \, du = 1$.",
                f"Integrates, using the symmetry of $K$, to get $2ch \\, (1 - 1/{power + 1})$.",
                f"Solves to get $c = {power + 1}/({2 * power}h)$, which is **{constant:.4g}**/$h$.",
            ],
            r"""Write down the kernel density estimate $p(x)$ for any $N$ training points
            $x_1, \dots, x_N$. Show that it integrates to 1.""": [
                r"Writes $p(x) = \frac{1}{N} \sum_n K(x - x_n)$.",
                """Argues that moving a kernel does not change its area. So each of the $N$ terms
                integrates to 1, and so does their mean.""",
            ],
            f"For the four training points above, and $h = {h}$, find $p({x})$.": [
                f"""Uses $K = 0$ for the points that are at least $h$ away. The four kernels are
                {as_list(kernels, ".3g")}.""",
                f"Takes their mean, to get **{kernels.mean():.3g}**.",
            ],
            r"""The leave-one-out log likelihood of these four points is $-\infty$ when $h$ is
            small. Explain why, and find the largest $h$ for which this happens. Why does it not
            happen with a Gaussian kernel?""": [
                r"""Explains that a left-out point has density 0 if no other point is nearer than
                $h$, and that one term of $\log 0$ makes the whole sum $-\infty$.""",
                f"""Finds each point's distance to its nearest neighbour, {as_list(nearest)}, and
                takes the largest: $h$ = **{nearest.max()}**.""",
                "Says that a Gaussian is positive at every distance, so no density is exactly 0.",
            ],
        },
    )


@kind(3, "Soft nearest neighbours with given priors")
def written_priors(rng: Generator) -> WrittenQuestion:
    n0, n1 = pick(rng, (2, 3), (3, 2), (2, 4), (4, 2))
    prior0, sigma2 = pick(rng, 0.2, 0.25, 0.3, 0.7, 0.75, 0.8), pick(rng, 2, 4, 5)
    nearest, *others = np.sort(rng.choice(np.arange(1, 17), n0 + n1 - 1, replace=False))
    others = list(rng.permutation(others))
    r2_0, r2_1 = np.sort([nearest, *others[: n0 - 1]]), np.sort([nearest, *others[n0 - 1 :]])
    s0, s1 = np.exp(-r2_0 / (2 * sigma2)).sum(), np.exp(-r2_1 / (2 * sigma2)).sum()
    w = (1 - prior0) * n0 / (prior0 * n1)
    return written_question(
        rf"""Class 0 has {n0} training points and class 1 has {n1}, in $D$ dimensions. These sizes
        do not show how common the classes are: the priors are known to be $p(0) = {prior0}$ and
        $p(1) = {1 - prior0:g}$. Each class has a kernel density estimate, with Gaussian kernels of
        the same variance $\sigma^2$.

        The squared distances $r_n^2$ from a query $x$ are {as_list(r2_0)} for class 0, and
        {as_list(r2_1)} for class 1. The kernel sum $S_c$ is the sum of $\exp(-r_n^2/(2\sigma^2))$
        over the points of class $c$.""",
        {
            r"""Starting from Bayes' rule, show that $p(0 \mid x) = S_0/(S_0 + w S_1)$ for a
            constant $w$, and find the value of $w$.""": [
                r"""Writes the class-conditional density
                $p(x \mid c) = S_c/(N_c \, (2\pi\sigma^2)^{D/2})$, for a class of $N_c$ points.""",
                r"""Writes Bayes' rule,
                $p(0 \mid x) = p(x \mid 0) \, p(0)/(p(x \mid 0) \, p(0) + p(x \mid 1) \, p(1))$.""",
                r"""Cancels the normaliser, which the classes share, and divides the numerator and
                the denominator by $p(0)/N_0$.""",
                rf"Finds $w = p(1) \, N_0/(p(0) \, N_1)$ = **{w:.3g}**.",
            ],
            rf"Find $p(0 \mid x)$ when $\sigma^2 = {sigma2}$.": [
                f"Computes $S_0 = {s0:.3f}$ and $S_1 = {s1:.3f}$.",
                f"Substitutes them, with $w$, to get **{s0 / (s0 + w * s1):.3f}**.",
            ],
            r"Find the limit of $p(0 \mid x)$ as $\sigma^2 \to \infty$, with your reasons.": [
                r"Argues that every kernel tends to 1, so $S_c \to N_c$.",
                f"Finds the limit $N_0/(N_0 + w N_1)$ = **{prior0}**, which is the prior.",
            ],
            r"""The nearest points of the two classes are equally near to the query. Find the limit
            of $p(0 \mid x)$ as $\sigma^2 \to 0$, with your reasons. It may help to compare each
            kernel with the largest one.""": [
                rf"""Divides the numerator and the denominator by $\exp(-{nearest}/(2\sigma^2))$.
                Then each class's nearest point gives 1, and every other term tends to 0.""",
                f"Finds the limit $1/(1 + w)$ = **{1 / (1 + w):.3f}**.",
            ],
        },
    )


@kind(3, "Soft nearest neighbours with other kernels")
def written_limit(rng: Generator) -> WrittenQuestion:
    power = pick(rng, 1, 3, 4)
    a, b = np.sort(rng.choice(np.arange(2, 8), 2, replace=False))
    n1, allowed = 5 * rng.integers(2, 13), pick(rng, 0.05, 0.02, 0.01)
    margin = b**power - a**power
    limit = b**2 / (b**2 + n1 * a**2)
    require(0.05 < limit < 0.45)
    return written_question(
        rf"""A classifier gives each training point the kernel $\exp(-{_power("r", power)}/h)$,
        where $r$ is its distance from the query $x$, and $h > 0$. The posterior of class $c$ is
        $p(c \mid x) = S_c/(S_0 + S_1)$, where $S_c$ is the sum of the kernels of class $c$.

        The nearest point of class 0 is at distance {a} from the query. Class 1 has {n1} points, and
        its nearest is at distance {b}.""",
        {
            rf"""Prove that $p(1 \mid x) \le {n1} \exp(-\Delta/h)$ for a constant $\Delta$, and give
            the largest $\Delta$ that these facts allow.""": [
                rf"Argues that $S_0 \ge \exp(-{a**power}/h)$, since all its terms are positive.",
                rf"""Argues that $S_1 \le {n1} \exp(-{b**power}/h)$, since none of its {n1} terms is
                larger than the nearest point's.""",
                r"Uses $p(1 \mid x) = S_1/(S_0 + S_1) \le S_1/S_0$.",
                rf"Divides the bounds, to get $\Delta$ = {b**power} − {a**power} = **{margin}**.",
            ],
            r"What happens to $p(1 \mid x)$ as $h \to 0$? Which classifier does this become?": [
                r"Argues that $\Delta > 0$, so both the bound and $p(1 \mid x)$ tend to **0**.",
                "Concludes that the class of the nearest point wins, so the classifier is 1-NN.",
            ],
            rf"Find the largest $h$ for which your bound guarantees $p(1 \mid x) \le {allowed}$.": [
                rf"Takes logarithms, to get $\Delta/h \ge \log({n1}/{allowed})$.",
                f"Solves to get $h$ = **{margin / np.log(n1 / allowed):.3g}**.",
            ],
            rf"""Now change the kernel to $1/(h + r^2)$. Suppose that class 0 has only one point,
            and that all {n1} points of class 1 are at distance {b}. Find the limit of
            $p(0 \mid x)$ as $h \to 0$. Does this classifier become 1-NN?""": [
                rf"""Finds that $S_0 \to 1/{a**2}$ and $S_1 \to {n1}/{b**2}$, so the limit is
                **{limit:.3g}**.""",
                "Concludes that it does not: class 1 wins, though the nearest point is in class 0.",
            ],
        },
    )


@kind(3, "A different σ² for each class")
def written_variances(rng: Generator) -> WrittenQuestion:
    d, ratio, sigma2 = pick(rng, 2, 3, 4), pick(rng, 2, 3, 4), pick(rng, 1, 2)
    r2_0 = np.sort(rng.choice(np.arange(2, 12), 2, replace=False))
    r2_1 = np.sort(rng.choice(np.arange(3, 20), 3, replace=False))
    s0, s1 = np.exp(-r2_0 / (2 * sigma2)).sum(), np.exp(-r2_1 / (2 * ratio * sigma2)).sum()
    w = ratio ** (d / 2)
    p = w * s0 / (w * s0 + s1)
    require(0.1 < p < 0.9, s0 > 0.05, s1 > 0.05)
    return written_question(
        rf"""Two classes have kernel density estimates with Gaussian kernels, in $D = {d}$
        dimensions. The kernels of class 0 have variance $\sigma^2$, but those of class 1 have
        variance ${ratio}\sigma^2$. The prior of each class is its share of the training points.

        Class 0 has two points, at squared distances $r_n^2$ = {as_list(r2_0)} from a query $x$.
        Class 1 has three points, at squared distances {as_list(r2_1)}. Let $S_0$ be the sum of
        $\exp(-r_n^2/(2\sigma^2))$ over class 0, and let $S_1$ be the sum of
        $\exp(-r_n^2/({2 * ratio}\sigma^2))$ over class 1.""",
        {
            r"""Starting from Bayes' rule, show that $p(0 \mid x)/p(1 \mid x) = w \, S_0/S_1$ for a
            constant $w$, and find the value of $w$.""": [
                rf"""Writes $p(x \mid 0) = S_0/(N_0 \, (2\pi\sigma^2)^{{D/2}})$ and
                $p(x \mid 1) = S_1/(N_1 \, (2\pi \cdot {ratio}\sigma^2)^{{D/2}})$.""",
                r"""Uses Bayes' rule: the ratio of the posteriors is the ratio of
                $p(x \mid c) \, p(c)$ for the two classes.""",
                "Cancels each prior $N_c/N$ against the $1/N_c$ in its density.",
                f"Divides the two normalisers, to get $w = {ratio}^{{D/2}}$ = **{w:.3g}**.",
            ],
            rf"Find $p(0 \mid x)$ when $\sigma^2 = {sigma2}$.": [
                f"Computes $S_0 = {s0:.4f}$ and $S_1 = {s1:.4f}$.",
                rf"Uses $p(0 \mid x) = w S_0/(w S_0 + S_1)$, to get **{p:.3f}**.",
            ],
            r"""Find the limit of $p(0 \mid x)$ as $\sigma^2 \to \infty$, with your reasons. Is it
            the prior?""": [
                r"Argues that every kernel tends to 1, so $S_0 \to 2$ and $S_1 \to 3$.",
                f"""Finds the limit $2w/(2w + 3)$ = **{2 * w / (2 * w + 3):.3f}**, and says that it
                is not the prior, 2/5.""",
            ],
            r"""Now move the points of class 0, so that the nearest is at squared distance $r^2$.
            Show that $p(0 \mid x) \to 1$ as $\sigma^2 \to 0$, if $r^2$ is below some threshold.
            Find the largest such threshold. Would 1-NN use the same one?""": [
                rf"""Argues that the largest term decides each sum, and that a constant such as $w$
                has no effect. So class 0 wins if $r^2/2 < {r2_1[0]}/{2 * ratio}$.""",
                f"""Finds the threshold **{r2_1[0] / ratio:.3g}**, and says that 1-NN would use
                {r2_1[0]} instead.""",
            ],
        },
    )


@kind(4, "Log-sum-exp with duplicate rows")
def written_log_space(rng: Generator) -> WrittenQuestion:
    float_type, underflow = pick(rng, ("float32", 104), ("float64", 745))
    sigma2 = pick(rng, 2, 5, 10)
    counts = rng.integers(2, 10, 4)
    exponents = -(underflow + rng.integers(130, 400)) - rng.choice(5, 4, replace=False)
    r2 = -2 * sigma2 * exponents
    log_s0, log_s1 = logsumexp(exponents.reshape(2, 2), b=counts.reshape(2, 2), axis=1)
    p = softmax([log_s0, log_s1])[0]
    require(0.1 < p < 0.9)
    return written_question(
        rf"""A training set has many duplicate rows, so each different row is stored once, with its
        count $m_n$. The table also gives each row's squared distance $r_n^2$ from a query $x$.

        {as_table({"Class": "0011", "Count": counts, "r²": r2})}

        Soft nearest neighbours gives $p(0 \mid x) = S_0/(S_0 + S_1)$. Here $S_c$ is the sum of
        $m_n \exp(a_n)$ over the stored rows of class $c$, and $a_n = -r_n^2/(2\sigma^2)$. A program
        computes this in {float_type}. Assume that its $\exp(a)$ is exactly 0 when
        $a < -{underflow}$.""",
        {
            r"""Below what value of $\sigma^2$ does the program find that both $S_0$ and $S_1$ are
            0? What does it then give as the posterior?""": [
                rf"""Argues that the nearest row is the last to underflow, so the condition is
                ${r2.min()}/(2\sigma^2) > {underflow}$.""",
                rf"Solves to get $\sigma^2$ < **{r2.min() / (2 * underflow):.3g}**.",
                "Says that the posterior is then 0/0, which gives NaN (not a number).",
            ],
            r"""Derive a formula for $\log S_c$ that the program can use for any $\sigma^2$. Explain
            why it never takes the logarithm of 0.""": [
                r"""Takes out a common factor: $S_c = \exp(A) \sum_n m_n \exp(a_n - A)$, for any
                number $A$. (Moving $\log m_n$ into the exponents first is also correct.)""",
                r"Takes logarithms, to get $\log S_c = A + \log \sum_n m_n \exp(a_n - A)$.",
                """Chooses $A$ to be the largest exponent in the class. One exponential is then
                exactly 1, so the sum is at least 1.""",
            ],
            rf"""For $\sigma^2 = {sigma2}$, find $\log S_0$ and $\log S_1$ to two decimal places.
            Then find $p(0 \mid x)$, without any underflow.""": [
                f"Finds the exponents, {as_list(exponents)}, and applies the formula with counts.",
                rf"Gets $\log S_0$ = **{log_s0:.2f}** and $\log S_1$ = **{log_s1:.2f}**.",
                r"""Subtracts before taking an exponential, as in
                $p(0 \mid x) = 1/(1 + \exp(\log S_1 - \log S_0))$.""",
                f"Gets **{p:.2f}**.",
            ],
        },
    )


@kind(5, "Leave-one-out with fixed priors")
def written_leave_one_out(rng: Generator) -> WrittenQuestion:
    names = np.array(list("ABCDE"))
    digits = rng.permutation([5, 5, 5, 9, 9])
    prior, sigma2 = pick(rng, 0.2, 0.3, 0.7, 0.8), pick(rng, 5, 10)
    images = rng.integers(0, 5, (5, 3))
    r2 = np.sum((images - images[:, None]) ** 2, axis=2)
    require(np.all(np.diff(np.sort(r2)[:, :3]) > 0))  # each image has one nearest neighbour
    nearest = np.argsort(r2)[:, 1]
    errors = np.sum(digits[nearest] != digits)
    require(1 <= errors <= 4)
    asked = rng.choice(np.flatnonzero(digits == 5))
    kernels = np.exp(-r2[asked] / (2 * sigma2))
    fives, nines = kernels[(digits == 5) & (names != names[asked])], kernels[digits == 9]
    p = prior * fives.mean() / (prior * fives.mean() + (1 - prior) * nines.mean())
    matrix = {"Image": names, "Digit": digits} | {
        f"To {name}": row for name, row in zip(names, r2, strict=True)
    }
    return written_question(
        rf"""The table gives the digits of five training images, and the squared distances $r^2$
        between them.

        {as_table(matrix)}

        Each digit has a kernel density estimate, with Gaussian kernels of the same variance
        $\sigma^2$. The priors are fixed at $p(5) = {prior}$ and $p(9) = {1 - prior:g}$, and do not
        change when an image is left out.""",
        {
            r"""A training set has $N_5$ fives and $N_9$ nines. One of the fives is left out. Let
            $S_5$ and $S_9$ be the sums of $\exp(-r^2/(2\sigma^2))$ over the fives and the nines
            that remain. Derive the posterior probability that the left-out image is a five.""": [
                r"""Uses the $N_5 - 1$ fives that remain: the two densities are $S_5/(N_5 - 1)$ and
                $S_9/N_9$, each divided by $(2\pi\sigma^2)^{D/2}$.""",
                "Multiplies each density by its prior in Bayes' rule, and cancels the normaliser.",
                rf"""Gets $\dfrac{{{prior} \, S_5/(N_5 - 1)}}
                {{{prior} \, S_5/(N_5 - 1) + {1 - prior:g} \, S_9/N_9}}$, or an equal form.""",
            ],
            rf"Find this posterior for image {names[asked]}, when $\sigma^2 = {sigma2}$.": [
                f"""Leaves out the image's own kernel: $S_5$ = {as_sum(fives, ".3f")}, and
                $S_9$ = {as_sum(nines, ".3f")}.""",
                f"Substitutes, with $N_5 - 1 = 2$ and $N_9 = 2$, to get **{p:.3f}**.",
            ],
            r"""Explain why the priors have no effect on the predictions as $\sigma^2 \to 0$. How
            many of the five images does leave-one-out then misclassify?""": [
                r"""Argues that the nearest image's kernel becomes infinitely larger than the
                others, so no fixed factor can change the prediction. The classifier is 1-NN.""",
                f"Finds the nearest other image to each of A to E: {as_list(names[nearest])}.",
                f"Counts the images whose nearest has a different digit: **{errors}**.",
            ],
            r"""A student forgets to leave each image out. How many errors will they count as
            $\sigma^2 \to 0$, and why? What goes wrong if they choose $\sigma^2$ this way?""": [
                "Says **0**, because each image is its own nearest neighbour, at distance 0.",
                r"""Says that a tiny $\sigma^2$ will always look best, whatever its errors on new
                images. This is the training error, and choosing by it overfits.""",
            ],
        },
    )
