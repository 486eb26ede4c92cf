# %% [markdown]
# # 14 · How good can it get?
#
# **With unlimited data, is 1-NN the best classifier?**
#
# With enough training points, every query has a neighbour almost on top of it. Surely 1-NN then makes no
# errors that could be avoided? Let us try it on a problem where we know the truth. Toss a fair coin to choose
# the class. Then draw $x$ from a Gaussian with variance 1. Its mean is $-1$ for class 0, and $+1$ for class 1.

# %%
import numpy as np

import brml_nn as nn
from brml_nn import exercises, explore, textbook, toy

queries, truth = toy.two_bells(10_000, seed=99)
for n in [100, 1000, 10_000]:
    points, labels = toy.two_bells(n)
    print(
        f"1-NN, N = {n:6,}: {np.mean(nn.near_neigh(points, queries, labels) != truth):.0%} errors"
    )
print(f"is x above 0?     {np.mean((queries > 0) != truth):.0%} errors")

# %% [markdown]
# A hundred times as much data does not help. And a very simple rule, "predict class 1 if $x > 0$", does better
# than 1-NN. By the end of this lesson you will be able to
#
# - find the lowest error rate that any classifier can have, the **Bayes error**;
# - prove how far above the Bayes error 1-NN can be;
# - split an estimate's error into **bias** and **variance**;
# - explain the **curse of dimensionality**, and why the digits escape it.
#
# Allow about 45 minutes. You need lessons [01](01-nearest-neighbours.ipynb) and
# [03](03-soft-nearest-neighbours.ipynb).
#
# ## The Bayes error
#
# Suppose that at some point $x$, 80% of all cases are of class 1 and 20% are of class 0. If we predict class 1
# there, we are wrong 20% of the time. If we predict class 0, we are wrong 80% of the time. No classifier can
# get below 20% at this $x$, because cases of both classes have exactly the same features.
#
# Now for the general case, with two classes. Write $\eta(x) = p(1 \mid x)$ for the *true* posterior of class 1.
# (The letter is the Greek eta. In the example, $\eta = 0.8$.)
#
# 1. At a given $x$, the prediction 0 is wrong with probability $\eta$. The prediction 1 is wrong with
#    probability $1 - \eta$.
# 2. Call the smaller of these $e(x) = \min(\eta, 1 - \eta)$. (In this lesson, $e$ stands for "error", and is not
#    the number 2.718.) Choosing a prediction at random gives an error rate between $\eta$ and $1 - \eta$, which
#    is no smaller. So no classifier can do better than $e(x)$ at $x$.
# 3. The classifier that always predicts the more probable class has the error rate $e(x)$ at every $x$. It is
#    called the **Bayes classifier**. Its overall error rate is the **Bayes error**:
#
# $$
# R^* = \mathbb{E}\left[ e(x) \right] . \tag{14.1}
# $$
#
# The symbol $\mathbb{E}$ stands for the **expected value**. Here that is the mean over all queries.
#
# For our two Gaussians, the priors and the normalising constants are equal, so they cancel in Bayes' rule. The
# ratio $\eta / (1 - \eta)$ is $\exp(-(x - 1)^2/2)$ divided by $\exp(-(x + 1)^2/2)$, which simplifies to
# $\exp(2x)$. This ratio is above 1 when $x > 0$, and then class 1 is the more probable class. So our very simple
# rule was the Bayes classifier.
#
# That rule is wrong when a point falls on the other side of 0 from its own mean. For class 1, the point must be
# more than one standard deviation below its mean. For a Gaussian, that has the probability 15.9%. Class 0 is the
# mirror image, so it gives the same number. Let us check this by computing (14.1), as a mean over values of $x$
# that are spread in the same way as the queries.

# %%
eta = toy.two_bells_posterior(toy.two_bells_quantiles(2000))
e = np.minimum(eta, 1 - eta)
bayes = e.mean()
print(f"Bayes error: {bayes:.1%}")

# %% [markdown]
# The Bayes error is a property of the problem, and not of any classifier. It is above zero because the classes
# overlap. More data cannot lower it. Only a new feature can.
#
# ## Cover and Hart's bound
#
# Why does 1-NN stay above the Bayes error? Go back to the point where $\eta = 0.8$. The Bayes classifier always
# predicts class 1 there. But 1-NN copies the label of one neighbour, and 20% of the time that label is 0. 1-NN
# can be wrong in two ways: the query is of class 1 and the neighbour of class 0, or the other way round. So its
# error rate there is $0.8 \times 0.2 + 0.2 \times 0.8 = 0.32$, and not 0.2.
#
# Cover and Hart (1967) turned this into a general result. Suppose that the training points and the query are
# drawn independently from one distribution, and that $\eta$ is continuous.
#
# 1. **The nearest neighbour gets close.** Draw a small ball around the query. Let $q > 0$ be the probability that
#    one training point falls in the ball. The probability that all $N$ points miss it is $(1 - q)^N$, which tends
#    to 0 as $N$ grows. This is true however small the ball is. So the nearest point $x'$ tends to $x$, and
#    $\eta(x')$ tends to $\eta(x)$.
# 2. **But its label is still random.** Once the two positions are fixed, the two labels are drawn independently.
#    1-NN is wrong when they differ. With unlimited data, that has the probability
#    $\eta(1 - \eta) + (1 - \eta)\eta$.
# 3. One of the numbers $\eta$ and $1 - \eta$ is $e$, and the other is $1 - e$. So that probability is
#    $2e(1 - e)$. Taking the mean over the queries gives the error rate of 1-NN with unlimited data:
#
# $$
# R_{\text{1-NN}} = \mathbb{E}\left[ 2e(1 - e) \right] . \tag{14.2}
# $$
#
# 4. **A lower bound.** $e$ is at most $1/2$, so the factor $2(1 - e)$ is at least 1. Therefore
#    $R_{\text{1-NN}} \ge \mathbb{E}[e] = R^*$.
# 5. **An upper bound.** Multiply out (14.2), to get $2R^* - 2\,\mathbb{E}[e^2]$. A variance is the mean of the
#    square minus the square of the mean. So the variance of $e$ is $\mathbb{E}[e^2] - (R^*)^2$, and a variance
#    cannot be negative. So $\mathbb{E}[e^2] \ge (R^*)^2$, and $R_{\text{1-NN}}$ is at most $2R^* - 2(R^*)^2$.
#    Together,
#
# $$
# R^* \le R_{\text{1-NN}} \le 2R^*(1 - R^*) . \tag{14.3}
# $$
#
# > With unlimited data, 1-NN makes **at most twice** as many errors as the best possible classifier.
#
# That sentence is true for any number of classes. The formula (14.3) is only for two classes, and the optional
# part gives the general one.
#
# Can 1-NN really be as bad as the upper bound? Yes. If $e$ is the same everywhere, its variance is 0, and step 5
# becomes an equality. For an example, let the sign of $x$ decide the label, and then flip one label in ten at
# random. Then $e = 0.1$ everywhere, so $R^* = 0.1$, and the upper bound is $2 \times 0.1 \times 0.9 = 18\%$.

# %%
limit, bound = np.mean(2 * e * (1 - e)), 2 * bayes * (1 - bayes)
print(f"the Gaussians: 1-NN's limit is {limit:.1%}, and the upper bound is {bound:.1%}")

rng = np.random.default_rng(14)
line = rng.normal(size=10_000)
flipped = (line > 0) != (rng.random(10_000) < 0.1)
print(
    f"flipped labels: 1-NN's error rate is {nn.select_k(line, flipped, [1]).errors[0] / 10_000:.1%}"
)

# %% [markdown]
# The limit of 22.5% agrees with the 22% and 23% of our first experiment. With the flipped labels, 1-NN is at its
# upper bound of 18%. The extra 0.1% is chance.
#
# **Predict.** In the right panel, the curve for $k = 1$ is flat. What will the curve for $k = 9$ do? Is the
# largest $k$ the best at every $N$?

# %%
explore.towards_bayes()

# %% [markdown]
# <details><summary>What to notice</summary>
#
# 1-NN copies one random label, where it should predict the more probable label. With more neighbours, the
# randomness averages out. The fraction of votes for class 1 gets close to $\eta$, and the error rate falls
# towards the Bayes error.
#
# But now reduce $N$ to 32. With a large $k$, nearly all the training points vote on every query. The fraction
# of votes is then the same everywhere, and the error rate is very high. (Where $k$ is more than $N$, the curve
# uses the largest odd $k$ that is possible.) To reach the Bayes error, $k$ must grow with $N$, but more slowly,
# so that $k/N$ tends to 0.
#
# </details>
#
# ## Bias and variance
#
# We have just seen two different ways to be wrong. With a small $k$, the estimate of $\eta$ is noisy. With a
# large $k$, the estimate is steady, but it changes too little with $x$.
#
# Here is a small example. At one query, the true posterior is 0.8. We train a classifier on two different
# training sets, and it estimates 0.5 and 0.7. The squared errors are 0.09 and 0.01, so the mean squared error is
# 0.05. We can split this into two parts.
#
# - The mean estimate is 0.6, which is 0.2 too low. This systematic error is the **bias**. Its square is 0.04.
# - Each estimate is 0.1 away from the mean estimate. The mean square of that distance is the **variance**, 0.01.
#
# The two parts add up to the whole: $0.04 + 0.01 = 0.05$. This is always so. Fix a query, and let $\hat\eta$ be our
# estimate of $\eta$ there. Let $\bar\eta$ be the mean of $\hat\eta$ over all the training sets that we might have
# drawn. In this section, $\mathbb{E}$ is the mean over those training sets.
#
# 1. Split the error in two: $\hat\eta - \eta = (\hat\eta - \bar\eta) + (\bar\eta - \eta)$.
# 2. Square both sides, and take the mean. The square contains twice the product of the two brackets. The first
#    bracket has mean zero and the second is a constant, so the mean of their product is zero. That leaves
#
# $$
# \mathbb{E}\left[ (\hat\eta - \eta)^2 \right]
# = \underbrace{\mathbb{E}\left[ (\hat\eta - \bar\eta)^2 \right]}_{\text{variance}}
# + \underbrace{(\bar\eta - \eta)^2}_{\text{bias}^2} . \tag{14.4}
# $$
#
# For kNN we can say how large each part is. The estimate $\hat\eta$ is the mean of $k$ labels, each 0 or 1. Near
# the query, a label is 1 with a probability of about $\eta$. A 0 or a 1 equals its own square, so the label's
# variance is about $\eta - \eta^2 = \eta(1 - \eta)$. The mean of $k$ independent labels then has a variance of
# about $\eta(1 - \eta)/k$. **More neighbours reduce the variance.** But the extra neighbours are farther from the
# query, where the true posterior is different. **So more neighbours increase the bias.** This is the
# **bias–variance trade-off**. High variance is the overfitting of lesson 01, and high bias is underfitting.
#
# In soft nearest neighbours, $\sigma^2$ plays the part of $k$. The explorer fits that classifier to 100 different
# training sets of 60 points, and takes the mean of (14.4) over the queries.
#
# **Predict.** At $\sigma^2 = 0.01$ the single fits jump up and down, yet their mean is almost perfect. What will
# each fit look like at $\sigma^2 = 10$? Will the variance fall to zero?

# %%
explore.many_refits()

# %% [markdown]
# <details><summary>What to notice</summary>
#
# With a large bandwidth, the fits agree with each other, but on a curve that is too flat. The variance is low and
# the bias is high. Their sum is smallest near $\sigma^2 = 0.25$. Cross-validation looks for this kind of compromise,
# without knowing $\eta$.
#
# The variance does not fall to zero. At the largest $\sigma^2$, each fit is just the fraction of its training
# points that are of class 1. That fraction still varies from one training set to another.
#
# </details>
#
# ## The curse of dimensionality
#
# Everything above assumed that the nearest neighbours are close to the query. Are they, when there are many
# features? Take two random points $\mathbf{a}$ and $\mathbf{b}$ in $D$ dimensions. Let each coordinate be an
# independent Gaussian, with mean 0 and variance 1.
#
# 1. Their squared distance $r^2$ is a sum of $D$ independent terms, $(a_j - b_j)^2$.
# 2. The difference $a_j - b_j$ is Gaussian with mean 0 and variance 2. One term is the square of this difference,
#    so it has the mean 2. For the term's variance we need one fact: if a Gaussian has mean 0 and variance $v$,
#    its fourth power has the mean $3v^2$. So the square of one term has the mean $3 \times 2^2 = 12$. Subtract
#    the square of the term's mean, and its variance is $12 - 2^2 = 8$.
# 3. The means of the terms add up, and so do their variances. With $D = 100$, the mean of $r^2$ is 200, and its
#    standard deviation is $\sqrt{800} = 28$. That is only 0.14 of the mean. In general,
#
# $$
# \frac{\text{standard deviation of } r^2}{\text{mean of } r^2} = \frac{\sqrt{8D}}{2D} = \sqrt{\frac{2}{D}} . \tag{14.5}
# $$
#
# We call this ratio the *relative spread* of the squared distances. It tends to 0 as $D$ grows. In other words, all
# the distances become nearly equal, and the nearest point is hardly nearer than any other. This is the **curse of
# dimensionality**.
#
# More data help very little. A ball with half the radius has only $2^{-D}$ of the volume. So to halve the distance
# to the nearest neighbour, we need about $2^D$ times as many points.
#
# **Predict.** By (14.5), what will the relative spread be at $D = 784$? At which $D$ will the random points look
# most like the digits?

# %%
explore.spread_of_distances()

# %% [markdown]
# <details><summary>What to notice</summary>
#
# At $D = 784$ the relative spread is 0.05, and the nearest neighbour is almost as far away as a typical point. The
# digits also have 784 features, yet their distances look like those of random points in only 20 or 30 dimensions.
#
# </details>
#
# ### Why the digits escape the curse
#
# Step 3 needed *independent* coordinates, and pixels are far from independent. A change of slant, or a thicker pen,
# changes hundreds of pixels together. So the images vary in far fewer ways than they have pixels. The number of ways
# in which data vary is called their **intrinsic dimension**.
#
# We can test this explanation. Take one pixel, and shuffle its values among the images. Do that for every pixel
# separately. Each pixel still has the same set of values, but the pixels are now independent. For the real and the
# shuffled images, we measure the relative spread, and solve (14.5) for the $D$ that would give it.
#
# The last number on each line is the nearest neighbour's $r^2$, as a fraction of the mean. It differs from the
# explorer's, because here we use all 1,200 images, and the explorer uses 300.

# %%
images = nn.load_nndata().x_train
shuffled = np.random.default_rng(0).permuted(images, axis=0)
for name, table in [("digits", images), ("pixels shuffled", shuffled)]:
    r2 = np.sort(textbook.squared_distances(table, table))[:, 1:]
    spread, closest = r2.std() / r2.mean(), r2[:, 0].mean() / r2.mean()
    print(f"{name:16} spread {spread:.2f}, as for D = {2 / spread**2:3.0f}; nearest {closest:.2f}")

# %% [markdown]
# With independent pixels, the curse returns. The shuffled images still behave as if $D$ were less than 784, mainly
# because many pixels are nearly always blank.
#
# So what counts is the intrinsic dimension, and not the number of features. That is also why PCA lost so little in
# [lesson 10](10-metrics-and-dimensions.ipynb). And it is why features that are pure noise do harm: each one adds a
# real dimension. [Lesson 15](15-learn-the-distance.ipynb) shows how to undo that harm.
#
# ## Exercises
#
# ### Exercise 1: three neighbours
#
# Return to the example in which one label in ten is flipped. With unlimited data, what is the error rate of 3-NN?
# Give it as a probability, to three decimal places.

# %%
answer = ...
exercises.three_voters.check(answer)


# %% [markdown]
# ### Exercise 2: split the error
#
# Compute the two parts of (14.4), as we did in the small example, but for several queries at once.


# %%
def bias_and_variance(estimates, eta):
    """estimates has a row for each fit and a column for each query. eta holds the true values.

    Return the squared bias and the variance, each as a mean over the queries.
    """
    ...


exercises.bias_and_variance.check(bias_and_variance)

# %% [markdown]
# ### Exercise 3 (pencil): is it worth trying harder?
#
# On a huge table of independent rows with two classes, the error rate of 1-NN has stopped falling at 18%. A company
# promises you an error rate of 5%, from the same features. What do you say?
#
# <details><summary>Solution</summary>
#
# By (14.3), $2R^*(1 - R^*) \ge 0.18$. The left side rises with $R^*$, up to $R^* = 1/2$, and it equals 0.18 at
# $R^* = 0.1$. So $R^*$ is at least 10%. By the lower bound in (14.3), it is also at most 18%. The Bayes error is
# between 10% and 18%, and no classifier can reach 5%.
#
# That is true only if 1-NN has really reached its limit. In many dimensions it can improve so slowly that it seems
# to have stopped. Then another method may well do much better.
#
# </details>
#
# ## Summary
#
# - The Bayes error $R^*$ is the lowest error rate that any classifier can have with the given features.
# - With unlimited data and two classes, the error rate of 1-NN is between $R^*$ and $2R^*(1 - R^*)$. With more
#   classes, it is still at most $2R^*$. With unlimited data, a larger $k$ brings the error rate closer to $R^*$.
# - Mean squared error is variance plus squared bias. A small $k$ or $\sigma^2$ gives high variance, and a large one
#   gives high bias.
# - With many independent features, no neighbour is near. Real data often have a much lower intrinsic dimension.
#
# ## Practice
#
# Each question comes in many versions, with different numbers. A pencil and a calculator are enough.

# %%
exercises.practice(14)

# %% [markdown]
# Next: [15 · Learn the distance](15-learn-the-distance.ipynb), where the classifier finds the features that
# matter.
#
# ## Optional
#
# ### The bias and variance of any weighted vote
#
# Both our classifiers estimate $\eta$ by a weighted mean of the labels, with weights $w_n$ that add up to 1. kNN
# gives the weight $1/k$ to each of the $k$ neighbours. Soft nearest neighbours gives each point a weight in
# proportion to its kernel value.
#
# Keep the positions of the training points fixed, and let only their labels vary. Label $n$ is 1 with the probability
# $\eta_n = \eta(x_n)$, so it has the mean $\eta_n$ and the variance $\eta_n(1 - \eta_n)$. The labels are independent.
# Multiplying a label by $w_n$ multiplies its mean by $w_n$, and its variance by $w_n^2$. So
#
# $$
# \begin{aligned}
# \text{bias} &= \sum_n w_n (\eta_n - \eta) , \\
# \text{variance} &= \sum_n w_n^2 \, \eta_n (1 - \eta_n) .
# \end{aligned} \tag{14.6}
# $$
#
# Let us check (14.6) for kNN at $x = 1$. We fix 100 points, and draw their labels 20,000 times.

# %%
positions = toy.two_bells(100)[0]
eta_n = toy.two_bells_posterior(positions[np.argsort(np.abs(positions - 1))])  # nearest first
drawn_labels = np.random.default_rng(0).random((20_000, 100)) < eta_n
true_eta = toy.two_bells_posterior(1)
print(" k   bias  by (14.6)   variance  by (14.6)")
for k in [1, 9, 75]:
    votes, near = drawn_labels[:, :k].mean(axis=1), eta_n[:k]
    bias, variance = near.mean() - true_eta, np.sum(near * (1 - near)) / k**2
    print(f"{k:2} {votes.mean() - true_eta:z6.2f} {bias:z10.2f}", end=" ")
    print(f"{votes.var():10.3f} {variance:10.3f}")

# %% [markdown]
# The simulation agrees with the formula. As $k$ grows, the variance falls and the size of the bias rises.
#
# ### More than two classes
#
# Let there be $C$ classes, with true posteriors $p_c$ at the query. The Bayes classifier predicts the most probable
# class, so it is wrong with the probability $e = 1 - \max_c p_c$.
#
# 1. With unlimited data, 1-NN is right when two independent labels agree. That has the probability $\sum_c p_c^2$.
# 2. The largest posterior is $1 - e$, and the other $C - 1$ add up to $e$. The mean of their squares is at least the
#    square of their mean, as in step 5 of the proof above. Their mean is $e / (C - 1)$, and there are $C - 1$ of
#    them. So their squares add up to at least $e^2 / (C - 1)$.
# 3. Therefore 1-NN is wrong with a probability of at most $1 - (1 - e)^2 - e^2 / (C - 1)$. Multiplied out, this
#    is $2e - e^2 C / (C - 1)$. Take the mean over the queries, and use $\mathbb{E}[e^2] \ge (R^*)^2$ again:
#
# $$
# R_{\text{1-NN}} \le R^* \left( 2 - \frac{C}{C - 1} R^* \right) . \tag{14.7}
# $$
#
# At $C = 2$ this is the upper bound in (14.3). It is never more than $2R^*$. For an example that reaches the bound,
# cut a line into ten pieces, and give each piece its own class. Then change three labels in ten to another class,
# chosen at random. This makes $R^* = 0.3$.

# %%
dice = np.random.default_rng(1)
along = dice.uniform(0, 10, 20_000)
changed = (along.astype(int) + (dice.random(20_000) < 0.3) * dice.integers(1, 10, 20_000)) % 10
print(f"1-NN's error rate is {nn.select_k(along, changed, [1]).errors[0] / 20_000:.0%}")
print(f"(14.7) allows {0.3 * (2 - 10 / 9 * 0.3):.0%}; (14.3) would say {2 * 0.3 * 0.7:.0%}")
