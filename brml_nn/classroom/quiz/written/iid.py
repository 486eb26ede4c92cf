"""Written questions on the background CDF and the permutation test, from lessons 06 and 07."""

from numpy.random import Generator

from ....exercises.bank.kind import kind, pick, require
from ....iid.background import background_cdf
from .question import WrittenQuestion, written_question

# For each test statistic: whether a slow drift makes it small or large.
EFFECT_OF_DRIFT = {
    "the mean gap of the edges": "small",
    "the number of edges with a gap of more than half the file": "small",
    "the number of edges with a gap of at most 10": "large",
    "the mean of 1/gap over the edges": "large",
}


@kind(6, "The background CDF of a ring")
def written_ring(rng: Generator) -> WrittenQuestion:
    half = rng.integers(8, 31)
    n, d, k = 2 * half, rng.integers(3, half - 2), pick(rng, 2, 3, 5)
    n_pairs = n * (n - 1) // 2
    b = 2 * d / (n - 1)
    return written_question(
        rf"""A file has one row for each of {n} sensors, which are equally spaced around a circular
        track. The rows are numbered from 0 to {n - 1} in order around the track, so row {n - 1} is
        next to row 0. The gap between rows $i$ and $j$ is therefore measured the shorter way round:
        it is the smaller of $|i - j|$ and ${n} - |i - j|$.""",
        {
            """For each possible gap $d$, find the number of pairs of different rows that have this
            gap. Check your counts against the total number of pairs.""": [
                f"""For $d$ from 1 to {half - 1}, argues that each row starts one pair, by going $d$
                steps forward. So each of these gaps has **{n}** pairs.""",
                f"""Sees that the largest gap, {half}, has only **{half}** pairs, because going
                forward from either row of such a pair reaches the other.""",
                f"Checks that {half - 1} × {n} + {half} = {n_pairs} = {n} × {n - 1}/2.",
            ],
            f"""Derive the background CDF $B(d)$, the probability that a random pair has a gap of at
            most $d$, for $d < {half}$. Find $B({d})$.""": [
                f"Adds the counts for gaps 1 to $d$, and divides: $B(d) = {n}d/{n_pairs}$.",
                f"Gets $B({d})$ = {2 * d}/{n - 1} = **{b:.3f}**.",
            ],
            f"""Each row has an edge to each of its $k = {k}$ nearest neighbours, which are found
            from the sensors' readings. Suppose that the rows are IID. Explain why the gap of an
            edge has the CDF $B$. Find the expected number of edges with a gap of at most {d}.""": [
                "Says that, for IID rows, every order of the rows is equally likely.",
                """Says that the neighbours depend on the readings and not on the order. So an edge
                is equally likely to join any pair of row numbers.""",
                f"Multiplies $B({d})$ by the {n * k} edges, to get **{n * k * b:.1f}**.",
            ],
            r"""Find the mean gap of a random pair. You may use
            $1 + 2 + \dots + m = m(m + 1)/2$.""": [
                f"""Weights each gap by its count: ({n} × (1 + … + {half - 1}) + {half} × {half})
                divided by {n_pairs}.""",
                f"Gets {half**3}/{n_pairs} = **{half**3 / n_pairs:.2f}**.",
            ],
        },
    )


@kind(6, "The background CDF of a file with two sessions")
def written_sessions(rng: Generator) -> WrittenQuestion:
    first, second = int(rng.integers(8, 16)), int(rng.integers(24, 41))
    n = first + second
    short_gap, long_gap = rng.integers(3, 6), first + rng.integers(1, 5)
    b_first, b_second = background_cdf(first), background_cdf(second)
    at_short_gap = (first * b_first[short_gap] + second * b_second[short_gap]) / n
    at_long_gap = (first + second * b_second[long_gap]) / n
    return written_question(
        f"""A file was recorded in two sessions. The first session gave the first {first} rows, and
        the second gave the other {second} rows. Each row has an edge to each of its $k$ nearest
        neighbours, which are chosen only from its own session. The gap of an edge from row $i$ to
        row $j$ is $|i - j|$. Within each session, the rows are IID.""",
        {
            """Two different rows are chosen at random from one session of $n$ rows. Derive
            $B_n(d)$, the probability that their gap is at most $d$, for $d < n$.""": [
                "Counts $n(n - 1)/2$ pairs in total, of which $n - g$ have a gap of exactly $g$.",
                r"Adds the counts: $(n - 1) + \dots + (n - d) = d(2n - d - 1)/2$.",
                "Divides, to get $B_n(d) = d(2n - d - 1)/(n(n - 1))$.",
            ],
            f"""One edge is chosen at random from all the edges in the file. Write the CDF $B(d)$ of
            its gap in terms of $B_{{{first}}}$ and $B_{{{second}}}$, with your reasons. Find
            $B({short_gap})$.""": [
                f"""Argues that every row has $k$ edges, so the edge is in the first session with
                probability {first}/{n}. (Weighting by the numbers of pairs is wrong.)""",
                f"Writes $B(d) = ({first} B_{{{first}}}(d) + {second} B_{{{second}}}(d))/{n}$.",
                f"""Substitutes {b_first[short_gap]:.3f} and {b_second[short_gap]:.3f}, to get
                **{at_short_gap:.3f}**.""",
            ],
            f"Find $B({long_gap})$.": [
                f"""Sees that no gap in the first session is larger than {first - 1}, so
                $B_{{{first}}}({long_gap}) = 1$. The formula from (a) does not apply there.""",
                f"Substitutes 1 and {b_second[long_gap]:.3f}, to get **{at_long_gap:.3f}**.",
            ],
            f"""A student compares the gaps of these same edges with the background CDF of one
            session of {n} rows. What value do they use at $d = {short_gap}$? What wrong conclusion
            are they likely to reach?""": [
                f"Finds $B_{{{n}}}({short_gap})$ = **{background_cdf(n)[short_gap]:.3f}**.",
                f"""Says that this is less than $B({short_gap})$, so there will seem to be too many
                short gaps. The student may conclude that the rows are not IID, when the only cause
                is the way that the neighbours were chosen.""",
            ],
        },
    )


@kind(7, "A permutation test with another statistic")
def written_permutation_test(rng: Generator) -> WrittenQuestion:
    statistic, direction = pick(rng, *EFFECT_OF_DRIFT.items())
    r, percent = 10 * rng.integers(3, 16), pick(rng, 5, 10)
    beyond, equal = rng.integers(2, 10), rng.integers(2, 4)
    rest = r - beyond - equal
    smaller, larger = (beyond, rest) if direction == "small" else (rest, beyond)
    alpha = percent / 100
    rejecting_ranks = percent * (r + 1) // 100
    rejecting_ranks_without_one = percent * r // 100 + 1
    require(rejecting_ranks_without_one / (r + 1) > alpha + 0.002)
    return written_question(
        f"""You suspect that a sensor drifts slowly during a long file. You join each row to its
        nearest neighbours by edges. Your test statistic $T$ is {statistic}. The null hypothesis is
        that the rows are IID. You compute $T$ for the file, and then for $R = {r}$ random
        permutations of its rows.""",
        {
            "Is a small $T$ or a large $T$ evidence of a drift? Explain why.": [
                "Says that, with a drift, similar rows are close in the file, so gaps are short.",
                f"Concludes that a {direction} $T$ is evidence of a drift.",
            ],
            f"""Compared with the file's own $T$, the permutations give {smaller} smaller values,
            {equal} equal values and {larger} larger values. Find the one-sided p-value.""": [
                f"""Counts the permutations whose $T$ is at least as {direction} as the file's,
                including the equal ones: $C = {beyond + equal}$.""",
                f"Uses $p = (1 + C)/(1 + R)$, to get **{(1 + beyond + equal) / (1 + r):.4f}**.",
            ],
            rf"""From here on, assume that no two values of $T$ are equal, and that the null
            hypothesis is true. Prove that $p \le \alpha$ has probability at most $\alpha$, for any
            significance level $\alpha$. Find this probability exactly for $\alpha = {alpha}$.""": [
                """Argues that, for IID rows, the file's own order is one more random permutation.
                So its $T$ is equally likely to have each of the $R + 1$ ranks.""",
                "Sees that $p = j/(R + 1)$, when the file's $T$ is the $j$-th most extreme.",
                r"""Argues that $p \le \alpha$ needs $j \le \alpha (R + 1)$. At most
                $\alpha (R + 1)$ ranks satisfy this, and each has probability $1/(R + 1)$.""",
                f"""Rounds {alpha} × {r + 1} down, to get {rejecting_ranks}/{r + 1} =
                **{rejecting_ranks / (r + 1):.4f}**.""",
            ],
            f"""A student uses $C/R$ as the p-value, where $C$ is the number of permutations whose
            $T$ is more extreme than the file's. They reject the null hypothesis if
            $C/R \\le {alpha}$. Find their exact probability of a Type I error, and comment.""": [
                f"""Argues that $C$ is equally likely to be each of 0, 1, …, {r}, and that the
                student rejects when $C$ is at most {rejecting_ranks_without_one - 1}.""",
                f"""Gets {rejecting_ranks_without_one}/{r + 1} =
                **{rejecting_ranks_without_one / (r + 1):.4f}**, and says that this is more than the
                significance level.""",
            ],
        },
    )
