# %% [markdown]
# # 16 · How sure?
#
# **It says 99%. Is it right 99 times in 100?**
#
# A post office uses a classifier to sort letters by their handwritten digits. It trusts a
# prediction if the classifier is at least 99% sure, and gives the other letters to a person. A
# prediction's **confidence** is the posterior probability of the predicted class.
#
# We train on 1,000 images of all ten digits, and choose the $\sigma^2$ with the fewest
# leave-one-out errors. Then we look at the test predictions that the post office would trust.

# %%
import numpy as np

import brml_nn as nn
from brml_nn import beyond, definitions, exercises, experiments, explore, plots, textbook
from brml_nn.notebook import show_source

x_train, y_train, x_test, y_test = experiments.ten_digits()
sigma2 = nn.select_sigma2(x_train, y_train).best
log_p = nn.class_log_posterior(x_train, x_test, y_train, sigma2)
confidence = np.exp(log_p.max(axis=1))
right = log_p.argmax(axis=1) == y_test

sure = confidence >= 0.99
print(f"σ² = {round(sigma2, -2):,.0f}")
print(f"99% sure or more: {sure.sum():,} of {len(y_test):,}")
print(f"their errors: {np.sum(1 - confidence[sure]):.0f} expected, {np.sum(~right[sure])} made")
print(f"right: {right[sure].mean():.1%}")

# %% [markdown]
# A prediction with a confidence of 99.9% claims that its chance of being wrong is 0.001. Add up
# these chances over all the trusted predictions, and you get the number of errors that the
# classifier expects. It expects 2 errors, but it makes 53.
#
# In about 45 minutes you will see why, and correct it. Then you will build a guarantee that holds
# for *any* classifier, and see what it does not promise. You need lessons 01 to 05.
#
# ## Calibration
#
# Suppose that a weather forecaster says "70% chance of rain" on 100 days. If it rains on about 70
# of those days, the forecaster's 70% can be believed. If it rains on only 50, the forecaster was
# too sure.
#
# We ask the same of a classifier. It is *calibrated* if about 70% of its predictions with a
# confidence of 70% are right, and likewise for every other confidence. **Calibration** is not the
# same as accuracy. A classifier that is right only half the time is still calibrated, if it always
# says 50%.
#
# To check calibration, sort the test predictions into bins by their confidence: 50% to 60%, 60% to
# 70%, and so on. For each bin, plot the share of predictions that are right against their mean
# confidence. This plot is a **reliability diagram**. A calibrated classifier has its dots on the
# diagonal. The bar through a dot is a 95% confidence interval for the share that is right. (The
# word *confidence* in "confidence interval" has nothing to do with a prediction's confidence.)

# %%
plots.reliability(confidence, right)

# %% [markdown]
# Every dot is below the diagonal. So the classifier is right less often than it claims: it is
# *overconfident*.
#
# How can that be, when we derived its posterior from Bayes' rule? Bayes' rule is exact, but the
# densities that we put into it are only estimates. They depend on $\sigma^2$, and we chose
# $\sigma^2$ to get few errors, not to get good probabilities. Two steps show the difference.
#
# **Step 1. Find how the confidence depends on $\sigma^2$.** Compare the two most probable classes,
# and call them 1 and 2. The ratio of their posteriors is called the *odds*. By (3.5), it equals the
# ratio of their kernel sums. When $\sigma^2$ is small, each sum is almost equal to its largest
# term, which comes from the nearest point of that class. Let the nearest point of class 1 be at the
# distance $a$, and the nearest point of class 2 at the distance $b$, and write
# $\Delta = b^2 - a^2$. Then
#
# $$
# \begin{aligned}
# \log \frac{p(1 \mid \mathbf{x})}{p(2 \mid \mathbf{x})}
# &\approx \log \frac{e^{-a^2 / 2\sigma^2}}{e^{-b^2 / 2\sigma^2}} \\
# &= \frac{\Delta}{2\sigma^2} .
# \end{aligned} \tag{16.1}
# $$
#
# **Step 2. Change $\sigma^2$.** Say that $\Delta = 9.2$. With $\sigma^2 = 2$, (16.1) gives
# $9.2 / 4 = 2.3$. So the odds are $e^{2.3} \approx 10$ to 1. If the other classes have almost no
# probability, the confidence is $10/11$, or 91%. With $\sigma^2 = 1$, the odds are
# $e^{4.6} \approx 100$ to 1, a confidence of 99%. Class 1 is the prediction both times.
#
# So $\sigma^2$ can change the confidence a lot, and hardly change the number of errors. If we
# choose $\sigma^2$ by counting errors, the confidence is left to luck. (We picked a training set on
# which the luck is bad. The optional part shows three others.)
#
# ## Temperature scaling
#
# We want to change the confidence without changing any prediction. Say that two classes have the
# posteriors 0.9 and 0.1. Take their square roots, 0.949 and 0.316. Then divide both by their sum,
# so that they add up to 1 again. That gives 0.75 and 0.25. The same class wins, but with less
# confidence.
#
# **Step 3. Allow any power.** A square root is the power $1/2$. In general we use the power $1/T$,
# where $T > 0$ is called the *temperature*:
#
# $$
# p_T(c \mid \mathbf{x}) = \frac{p(c \mid \mathbf{x})^{1/T}}{\sum_{c'} p(c' \mid \mathbf{x})^{1/T}} . \tag{16.2}
# $$
#
# This is **temperature scaling**. To see what it does, divide (16.2) for one class $c$ by (16.2)
# for another class $c'$. The sums cancel. Taking logs gives
#
# $$
# \log \frac{p_T(c \mid \mathbf{x})}{p_T(c' \mid \mathbf{x})}
# = \frac{1}{T} \log \frac{p(c \mid \mathbf{x})}{p(c' \mid \mathbf{x})} . \tag{16.3}
# $$
#
# So the temperature divides the log odds. In our example, $T = 2$ turned odds of 9 to 1 into odds
# of 3 to 1. Class $c$ beats class $c'$ when their log odds are positive. Dividing by $T$ never
# changes a sign, so it never changes which class wins. A $T$ above 1 lowers the confidence, and a
# $T$ below 1 raises it.
#
# **Step 4. Choose $T$ by the log loss.** The log loss (5.3), or cross-entropy, is the mean of
# $-\log p$, where $p$ is the probability given to the true class. Take two classes, and a
# classifier that is right 80% of the time. If it always says 99%, then 80% of the rows cost
# $-\log 0.99$, and the other 20% cost $-\log 0.01$.
#
# | It says | Log loss |
# |:-:|:--|
# | 99% | $-0.8 \log 0.99 - 0.2 \log 0.01 = 0.93$ |
# | 80% | $-0.8 \log 0.8 - 0.2 \log 0.2 = 0.50$ |
# | 60% | $-0.8 \log 0.6 - 0.2 \log 0.4 = 0.59$ |
#
# The log loss is lowest when the classifier says 80%, which is how often it is right. The log loss
# punishes both too much confidence and too little. So we choose the $T$ with the lowest log loss.
#
# **Predict.** Must $T$ go up or down to bring the dots to the diagonal? At $\sigma^2 = 10{,}000$,
# will the best $T$ be larger or smaller? Can a temperature repair $\sigma^2 = 500{,}000$?

# %%
explore.reliability()

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Near $T = 2$ the log loss is lowest, and the dots are close to the diagonal. Moving $T$ never
# changes the accuracy.
#
# A smaller $\sigma^2$ needs a larger $T$. By (16.1) and (16.3), while $\sigma^2$ is small, the log
# odds are about $\Delta / (2\sigma^2 T)$, so only the product $\sigma^2 T$ matters. For example,
# 10,000 with $T = 13$ is much like 66,800 with $T = 2$.
#
# At $\sigma^2 = 500{,}000$ the classifier is *underconfident*, and a $T$ below 1 helps. But such
# wide kernels misclassify many images, and no temperature can correct a prediction.
#
# </details>
#
# The explorer uses the test set, but $T$ is a hyperparameter, and we must not choose a
# hyperparameter on the test set. So we choose it from the leave-one-out posteriors of the training
# set. Then we repeat the post office's check.

# %%
r2 = textbook.squared_distances(x_train, x_train)
np.fill_diagonal(r2, np.inf)  # no training image may vote for itself
left_out = textbook.class_log_posterior(r2, y_train, sigma2)
temperature = beyond.fit_temperature(left_out, y_train)
print(f"T = {temperature:.1f}")

scaled_log_p = beyond.tempered(log_p, temperature)  # equation (16.2)
scaled = np.exp(scaled_log_p.max(axis=1))
trusted = scaled >= 0.99
print(f"99% sure or more: {trusted.sum():,} of {len(y_test):,}")
print(f"their errors: {np.sum(1 - scaled[trusted]):.0f} expected, {np.sum(~right[trusted])} made")

# %% [markdown]
# The classifier now claims 99% less often. When it does, the claim is about right: it expects 4
# errors and makes 6.
#
# ## Conformal prediction
#
# Temperature scaling often works, but nothing guarantees that it will. To get a guarantee, we let
# the classifier answer with a **prediction set** of labels, such as "4 or 9". The **coverage** is
# the probability that the set contains the true label. We choose the coverage that we want, and
# write it as $1 - \alpha$.
#
# Let us build sets with 80% coverage by hand. We need some labelled rows that were not used to
# train the classifier, or to choose its hyperparameters. They are called the **calibration set**.
# (We will use them to set a threshold, and not to change any probability.) Ours has nine rows. For
# each row, we note the probability $p$ that the classifier gave to the *true* label, and we
# calculate $-\log p$.
#
# | Rank | $p$ of the true label | $-\log p$ |
# |:-:|:-:|:-:|
# | 1 | 0.99 | 0.01 |
# | 2 | 0.97 | 0.03 |
# | 3 | 0.95 | 0.05 |
# | 4 | 0.90 | 0.11 |
# | 5 | 0.85 | 0.16 |
# | 6 | 0.70 | 0.36 |
# | 7 | 0.60 | 0.51 |
# | 8 | 0.30 | 1.20 |
# | 9 | 0.10 | 2.30 |
#
# The number $-\log p$ is a label's **nonconformity score**. It measures how badly the label fits
# the row: a likely label has a low score, and a surprising label has a high score.
#
# Now a new row arrives. Its true label has a nonconformity score too, which we cannot see. Imagine
# putting that tenth score into the sorted list. If the new row comes from the same source as the
# nine, it is equally likely to land in any of ten places: before the first score, between two
# scores, or after the last. In eight of those places it comes before the eighth score. So with
# probability 8/10, the true label's score is at most the eighth score, which here is 1.20. We take
# 1.20 as our *threshold*. (The 8/10 is an average over all the calibration sets that we might have
# drawn. Our own nine rows may give a higher or a lower coverage.)
#
# We do not know which label is true, so we keep *every* label whose score is at most the threshold.
# Say that the new row has these posteriors.
#
# | Label | Posterior | Score | In the set? |
# |:-:|:-:|:-:|:-:|
# | 4 | 0.55 | 0.60 | Yes |
# | 9 | 0.35 | 1.05 | Yes |
# | 7 | 0.10 | 2.30 | No |
#
# The prediction set is {4, 9}. This method is called **conformal prediction**. (In full it is
# *split* conformal prediction, because we split a calibration set off from the data.)
#
# ### The general rule
#
# Let the calibration set have $n$ rows, and let $s_{\text{new}}$ be the nonconformity score of a
# new row's true label. We make one assumption: the $n$ rows and the new row are **exchangeable**.
# This means that every order of these $n + 1$ rows is equally likely. Rows that are drawn
# independently from one source are exchangeable. So are rows that we shuffle *before* we divide
# them into a calibration set and new rows. Shuffling only the calibration set does not help,
# because the new row must be exchangeable with it too.
#
# **Step 5. The nonconformity scores are exchangeable too,** because the same classifier turns each
# row into its score.
#
# **Step 6. Every rank is equally likely.** Sort all $n + 1$ scores, smallest first, and break any
# ties at random. The new score is as likely to be first as to be second, or last. So each rank has
# probability $1/(n + 1)$, and the new score is among the first $j$ with probability
# $j/(n + 1)$.
#
# **Step 7. Turn the rank into a threshold.** Let the threshold $\hat s$ be the $j$-th smallest of
# the $n$ calibration scores. If the new score is among the first $j$ of all the scores, then at
# most $j - 1$ calibration scores come before it. So the new score comes before the $j$-th
# calibration score, and $s_{\text{new}} \le \hat s$. Therefore
#
# $$
# \Pr(s_{\text{new}} \le \hat s) \ge \frac{j}{n + 1} . \tag{16.4}
# $$
#
# **Step 8. Choose $j$.** We want $j/(n + 1)$ to be at least $1 - \alpha$. The smallest whole number
# that does this is
#
# $$
# j = \lceil (n + 1)(1 - \alpha) \rceil , \tag{16.5}
# $$
#
# where $\lceil \; \rceil$ means "round up". In our example, $j = 10 \times 0.8 = 8$. For 95% we
# would need 9.5, rounded up to $j = 10$, but we have only nine scores. When $j > n$, the
# calibration set is too small, and the only safe threshold is $\hat s = \infty$.
#
# **Step 9. Put every label with a score of at most $\hat s$ into the set.** The true label is in
# the set exactly when $s_{\text{new}} \le \hat s$, and (16.4) gives the probability of that. A set
# may have one label or several. It is empty if every label's score is above the threshold.
#
# > If the rows are exchangeable, **the prediction set contains the true label with a probability of
# > at least $1 - \alpha$.**
#
# Steps 5 to 9 are a proof, and they never assumed that the classifier is good, or that it is
# calibrated. Let us test that at the post office, with 99% coverage. We use 1,000 of the test
# images as the calibration set, and make sets for the other 3,000. We try the overconfident
# posteriors, the temperature-scaled posteriors, and posteriors that are just random numbers.

# %%
random_log_p = np.log(np.random.default_rng(1).dirichlet(np.ones(10), 4000))
classifiers = {"overconfident": log_p, "scaled by T": scaled_log_p, "random": random_log_p}

print("              coverage  labels in a set")
for name, logs in classifiers.items():
    sets = beyond.prediction_sets(logs[1000:], logs[:1000], y_test[:1000], coverage=0.99)
    has_truth = sets[np.arange(3000), y_test[1000:]]  # sets[i, c]: is label c in row i's set?
    print(f"{name:14} {has_truth.mean():7.1%} {sets.sum(axis=1).mean():16.1f}")

# %% [markdown]
# All three have a coverage of about 99%. (The small differences come from the luck of one
# calibration set and one test set.) But the random classifier reaches 99% by putting nearly all ten
# digits into every set, which is useless. A bad classifier does not lower the coverage. It makes
# the sets larger. So always report the mean size of the sets, as well as their coverage.
#
# ## Marginal and conditional coverage
#
# A clinic tests people for an illness that 5% of them have. Suppose that its classifier ignores the
# result of the test, and gives everybody the set {healthy}. That set is right for 95 people in 100,
# so the coverage is 95%. But among the people who are ill, the coverage is 0%.
#
# The coverage over all rows together is the **marginal coverage**. The coverage among the rows of
# one kind, such as the ill people, is a **conditional coverage**. Our proof guarantees only the
# marginal coverage. In other words, the guarantee is an average, and an average can hide a rare
# kind of row for which the sets nearly always fail.
#
# Does that happen with a real classifier? We make up such a clinic, with one blood test that tends
# to be higher in ill people. We ask for 90% coverage in two ways. The first way is steps 5 to 9.
# The second, `by_class=True`, runs the same steps separately for each class. The label "ill" then
# gets its own threshold, from the ill people in the calibration set.

# %%
clinic = np.random.default_rng(0)
ill = (clinic.random(21_000) < 0.05).astype(int)  # 0 is healthy, and 1 is ill
blood = clinic.normal(size=21_000) + 2 * ill
training, calibration, testing = np.split(np.arange(21_000), [1_000, 11_000])
clinic_log_p = nn.class_log_posterior(blood[training], blood, ill[training], 0.25)

print("                   coverage of       labels")
print("by_class   everyone  healthy   ill  in a set")
for by_class in [False, True]:
    diagnoses = beyond.prediction_sets(
        clinic_log_p[testing], clinic_log_p[calibration], ill[calibration], by_class=by_class
    )
    is_ill = ill[testing] == 1
    is_covered = np.where(is_ill, diagnoses[:, 1], diagnoses[:, 0])
    shares = is_covered.mean(), is_covered[~is_ill].mean(), is_covered[is_ill].mean()
    size = diagnoses.sum(axis=1).mean()
    print(f"{by_class!s:8} {shares[0]:10.0%} {shares[1]:8.0%} {shares[2]:5.0%} {size:9.1f}")

# %% [markdown]
# With one threshold, the marginal coverage is 90%, as promised, but the coverage of the ill people
# is 0%. The calibration set is 95% healthy, so the healthy people decide the threshold. "Ill" has a
# small prior, so its nonconformity score is above that threshold even for nearly all the people who
# are ill. (Some people get an empty set, so the mean size is below 1.)
#
# With a threshold for each class, both classes have a coverage of about 90%. The proof still works,
# because a new ill person is exchangeable with the ill people in the calibration set. There are two
# costs. The sets are larger on average, and the calibration set needs enough rows of *each* class.
#
# Even then, the coverage is an average over a class. It is not a promise about the one row in front
# of you.
#
# ## When the rows are not exchangeable
#
# The proof made one assumption. To see it fail, we use recordings of eleven vowels, spoken by
# fifteen people. (They are the data of [lesson 13](13-new-speakers-new-days.ipynb), but you do not
# need that lesson.) Each recording was cut into six similar rows. We divide the speakers into three
# kinds.
#
# - Eight *old speakers*. Half of their rows are the training set. A quarter are *spare rows*, and
#   the last quarter are for testing.
# - Four *spare speakers*, whom we do not use yet.
# - Three *new speakers*, who are only for testing.
#
# At first, the spare rows are the calibration set. The curves are means over 60 random divisions.
#
# **Predict.** We promise 90%, but the coverage for new speakers is far lower. What will happen to
# it if the spare speakers are the calibration set instead? What will happen to the size of the
# sets?

# %%
explore.promised_coverage()

# %% [markdown]
# <details><summary>What to notice</summary>
#
# A spare row usually has an almost identical row in the training set, cut from the same recording.
# So its nonconformity score is small, and the threshold is small too. A new speaker's row has no
# such help, so its score tends to be larger. The new score is now more likely to rank near the end
# than near the start, and step 6 fails. The sets give no warning of this: they are as small as
# before.
#
# The classifier has never heard the spare speakers, just as it has never heard the new speakers. So
# their scores are similar, and with the spare speakers as the calibration set, the coverage returns
# to the diagonal, where it equals what we promised. The sets grow to several vowels. That is an
# honest picture of how little the classifier knows about a new voice.
#
# </details>
#
# So the calibration set must be like the rows that you will meet in use. If you will meet new
# speakers, calibrate on speakers who are not in the training set.
#
# ## Exercises
#
# ### Exercise 1: a temperature by hand
#
# With two classes, a classifier always says 99%, and is right 80% of the time. Which temperature
# calibrates it? Two decimal places are enough.

# %%
answer = ...
exercises.honest_temperature.check(answer)

# %% [markdown]
# ### Exercise 2: make the prediction sets
#
# Write steps 7 to 9. The argument `coverage` is $1 - \alpha$. The calibration scores are in no
# particular order. Remember that a score may equal the threshold, and that the calibration set may
# be too small.


# %%
def label_sets(scores, held_out, coverage):
    """Return booleans with the same shape as scores: is this label in this row's set?

    scores[i, c] is the nonconformity score of label c for new row i.
    held_out has the nonconformity score of each calibration row's true label.
    """
    ...


exercises.label_sets.check(label_sets)

# %% [markdown]
# ### Exercise 3 (pencil): a useless guarantee
#
# A company sells a classifier that ignores the image. Nine times in ten, at random, it returns all
# ten digits. Otherwise it returns the empty set. What is its coverage?
#
# Your own method has 90% coverage, and it returns the set {4, 9} for some image. Is the true label
# in *that* set with a probability of 90%?
#
# <details><summary>Solution</summary>
#
# The company's coverage is exactly 90%, with nine labels in a set on average. So a good coverage
# alone does not make a method useful.
#
# We cannot say that {4, 9} is right with a probability of 90%. The company's classifier shows why.
# Its empty sets are never right, and its full sets are always right, so none of its sets is right
# 90% of the time. The 90% is the marginal coverage, an average over all the images that might have
# come.
#
# </details>
#
# ## Summary
#
# - A classifier is calibrated if its confidence matches how often it is right. A reliability
#   diagram shows whether it is.
# - Temperature scaling changes the confidence, and changes no prediction. Choose $T$ by the log
#   loss on rows that the classifier did not train on.
# - Conformal prediction takes the $\lceil (n + 1)(1 - \alpha) \rceil$-th smallest nonconformity
#   score of the calibration set as a threshold. Its sets have a coverage of at least $1 - \alpha$,
#   for any classifier. A better classifier gives smaller sets.
# - That is the marginal coverage. The conditional coverage of a rare class can be far lower, unless
#   each class has its own threshold.
# - The guarantee needs exchangeable rows, so the calibration set must be like the rows that you
#   will meet in use.
#
# ## Practice
#
# Each question comes in many versions, with different numbers. A pencil and a calculator are enough.

# %%
exercises.practice(16)

# %% [markdown]
# That is the end of the course. Its two parts, classification and the IID test, share the idea of
# step 6: among exchangeable things, every rank is equally likely. If you rank a new row among the
# calibration rows, you get the guarantee of conformal prediction. If you rank a file's own order
# among its shuffles, you get the p-value of [lesson 07](07-ks-permutation-test.ipynb). And that
# p-value tests whether a file's rows are exchangeable, which the guarantee needs. It can find a
# failure inside the file, but it cannot show that future rows will be like the file's rows. The map
# of the course is in [00 · Start here](00-start-here.ipynb).
#
# ## Further reading
#
# - For lessons 10 and 11: Barber's *Bayesian Reasoning and Machine Learning* covers linear
#   dimension reduction in chapter 15, and mixture models in chapter 20.
# - For lessons 12 and 13: scikit-learn's guide
#   [Common pitfalls and recommended practices](https://scikit-learn.org/stable/common_pitfalls.html)
#   shows wrong and right code side by side.
# - For lesson 14: Cover and Hart,
#   [Nearest neighbor pattern classification](https://doi.org/10.1109/tit.1967.1053964) (1967),
#   prove that with endless data, 1-NN makes at most twice the Bayes error.
# - For lesson 15: Goldberger, Roweis, Hinton and Salakhutdinov, *Neighbourhood Components Analysis*
#   (2004), learn a whole matrix where we learned one weight for each feature.
# - For this lesson: Guo, Pleiss, Sun and Weinberger,
#   [On Calibration of Modern Neural Networks](https://arxiv.org/abs/1706.04599) (2017), find that
#   temperature scaling works well on neural networks. Angelopoulos and Bates,
#   [A Gentle Introduction to Conformal Prediction and Distribution-Free Uncertainty Quantification](https://arxiv.org/abs/2107.07511)
#   (2021), is a tutorial with Python code.
#
# ## Optional
#
# ### Other training sets
#
# Here are four random draws of the training and test images. This lesson used draw 2.

# %%
print("draw       σ²  right  mean confidence")
for draw in range(4):
    images, digits, queries, truth = experiments.ten_digits(draw)
    chosen = nn.select_sigma2(images, digits).best
    p = np.exp(nn.class_log_posterior(images, queries, digits, chosen))
    accuracy = np.mean(p.argmax(axis=1) == truth)
    print(f"{draw:4} {round(chosen, -3):8,.0f} {accuracy:6.0%} {p.max(axis=1).mean():16.0%}")

# %% [markdown]
# The accuracy is the same each time. But draw 2 is overconfident, and draw 3 is underconfident. The
# number of errors cannot tell you which kind of draw you have.
#
# ### Why the log loss rewards the true probability
#
# In step 4 we tried only three numbers. Here is the proof. Suppose that an event has
# probability $\eta$, and that we say $q$. If the event happens, our loss is $-\log q$. If it does
# not, our loss is $-\log(1 - q)$. So the expected loss is $-\eta \log q - (1 - \eta) \log (1 - q)$.
# Its derivative with respect to $q$ is
#
# $$
# -\frac{\eta}{q} + \frac{1 - \eta}{1 - q} = \frac{q - \eta}{q \, (1 - q)} . \tag{16.6}
# $$
#
# The derivative is negative when $q < \eta$, and positive when $q > \eta$. So the expected loss is
# lowest at $q = \eta$.
#
# ### Why not add up the posteriors?
#
# There is a simpler way to make a set. Take the most probable labels, one at a time, until their
# posteriors add up to the coverage that we want. For example, with the posteriors 0.95, 0.045 and
# 0.005, a 99% set has the first two labels. The third is left out, because the labels before it
# already add up to 0.995. So the true label is in the set if the more probable labels add up to
# less than 0.99.

# %%
for name in ["overconfident", "scaled by T"]:
    posteriors = np.exp(classifiers[name])
    of_true_label = posteriors[np.arange(4000), y_test]
    more_probable = posteriors > of_true_label[:, None]
    total_before = np.sum(posteriors * more_probable, axis=1)
    print(f"{name:14} coverage {np.mean(total_before < 0.99):.1%}")

# %% [markdown]
# This method is only as good as the posteriors. With the overconfident ones, it misses the true
# label more than twice as often as the 1% that we wanted. With the scaled ones it works here, but
# there is no guarantee.
#
# ### How large should the calibration set be?
#
# The guarantee is an average over calibration sets, too. Any one calibration set may give a little
# more or a little less coverage. To see how much, we draw $n$ of our test images as the calibration
# set, and measure the coverage on the others. We ask for 90%, and we repeat this 2,000 times. Steps
# 7 and 8 are the library's function `threshold`.

# %%
from brml_nn.beyond.calibration import rank_needed, threshold

show_source(threshold)

# %% [markdown]
# In the table, nine calibration sets in ten give a coverage within the *range*. The last column
# tries a tempting short cut: take the 90th percentile of the $n$ scores as the threshold, in place
# of (16.5).

# %%
scores, rng = -log_p[np.arange(4000), y_test], np.random.default_rng(0)
print("  n j/(n+1)  mean    range  short cut")
for n in [5, 9, 15, 99, 599]:
    ours, short_cut = [], []
    for _ in range(2000):
        held_out, new = np.split(rng.permutation(scores), [n])
        ours.append(np.mean(new <= threshold(held_out, 0.9)))
        short_cut.append(np.mean(new <= np.quantile(held_out, 0.9)))
    spread = "{:.0f}–{:.0f}%".format(*100 * np.quantile(ours, [0.05, 0.95]))
    theory = rank_needed(n, 0.9) / (n + 1)
    print(f"{n:3} {theory:7.0%} {np.mean(ours):5.0%} {spread:>8} {np.mean(short_cut):10.0%}")

# %% [markdown]
# The mean coverage equals $j/(n + 1)$: when there are no ties, (16.4) is an equality. The short cut
# gives too little coverage when $n$ is small. Five rows are too few for 90%, so every set has every
# label. With about 600 rows, nine calibration sets in ten give a coverage within two percentage
# points of 90%.
#
# ### Each speaker's coverage
#
# Here are the vowels again, at 90%. The last column is the lowest conditional coverage of any one
# speaker.

# %%
trials = experiments.speaker_trials()
print("spare     tested  coverage  size  lowest")
for used, tested in [("rows", "old"), ("rows", "new"), ("speakers", "new")]:
    covered, sizes, speakers = [], [], []
    for trial in trials:
        spare, test = trial[f"spare {used}"], trial[f"{tested} speakers"]
        vowels = beyond.prediction_sets(test.log_posterior, spare.log_posterior, spare.truth)
        covered.extend(vowels[np.arange(len(vowels)), test.truth])
        sizes.extend(vowels.sum(axis=1))
        speakers.extend(test.speaker)
    by_speaker = np.bincount(speakers, weights=covered) / np.bincount(speakers)
    figures = f"{np.mean(covered):9.0%} {np.mean(sizes):5.1f} {by_speaker.min():7.0%}"
    print(f"{used:9} {tested:6} {figures}")

# %% [markdown]
# In the last line, the marginal coverage is 90%, but one speaker gets only 76%. Also, this 90% is
# measured, and not proved. The calibration rows come in groups from four people, and the new row
# comes from a fifth person, so the rows are still not exchangeable.
#
# ### Exercise 4 (pencil): a guarantee for new speakers
#
# Speakers are drawn independently from a population. You want a *proof* of 90% coverage, for a
# random row of a new speaker. How could you choose the calibration set so that step 6 applies? How
# many spare speakers would you need, if the sets are not to contain every vowel?
#
# <details><summary>Solution</summary>
#
# Take one row at random from each spare speaker. Those rows and the new row are independent draws
# from one source, so they are exchangeable.
#
# Now $n$ is the number of spare speakers. By (16.5) we need $0.9 \, (n + 1) \le n$, so $n \ge 9$.
# With our four speakers, the most that this proof can guarantee is $4/5$. More rows from the same
# four people do not change that.
#
# </details>
#
# ### None of the above
#
# The posterior shares 100% among the classes that the classifier knows, even for a query that
# belongs to none of them. To notice such a query, look at the density $p(\mathbf{x})$, the
# denominator of Bayes' rule. It is the kernel density estimate from all the training rows together,
# so it is low when *no* training row is near.
#
# How low is too low? Steps 5 to 8 work for any nonconformity score. So we take
# $-\log p(\mathbf{x})$ as the score, and flag a query if its score is above the threshold $\hat s$.
# By (16.4), an ordinary query is flagged with a probability of at most $\alpha$.
#
# We try this with $\alpha = 10\%$ on the embedded definitions of
# [lesson 15](15-learn-the-distance.ipynb). The *outsiders* come from four categories that the
# classifier has never seen: events, feelings, possessions and shapes. For comparison, we also flag
# queries by low confidence. We shuffle the 800 known definitions 500 times. Each time, 400 are the
# training set, 200 are the calibration set, and 200 are ordinary queries.

# %%
known, unseen = definitions.load_definitions(), definitions.load_definitions("unseen")
vectors = np.vstack([known.embeddings, unseen.embeddings])  # the outsiders start at row 800
kernels = np.exp(-textbook.squared_distances(vectors, known.embeddings) / (2 * 0.05))
in_class = known.categories[:, None] == np.unique(known.categories)

flagged = {"low density": [], "low confidence": []}
for seed in range(500):
    train, calibrate, ordinary = np.split(np.random.default_rng(seed).permutation(800), [400, 600])
    class_sums = kernels[:, train] @ in_class[train]
    density = class_sums.sum(axis=1)  # apart from a constant factor, which changes no rank
    top_posterior = class_sums.max(axis=1) / density
    for name, score in zip(flagged, -np.log([density, top_posterior]), strict=True):
        flags = score > threshold(score[calibrate], 0.9)
        flagged[name].append([flags[ordinary].mean(), flags[800:].mean()])

print("flagged by      ordinary  outsiders")
for name, rates in flagged.items():
    print("{:15} {:8.0%} {:10.0%}".format(name, *np.mean(rates, axis=0)))

# %% [markdown]
# Both methods flag 10% of the ordinary queries, as guaranteed. The density catches more of the
# outsiders. Low confidence means "between two classes", while low density means "unlike every
# class". The proof limits only how many *ordinary* queries are flagged. How many outsiders we catch
# depends on the nonconformity score, and on the outsiders.
