# %% [markdown]
# # 15 · Learn the distance
#
# **Fifty useless features ruin the penguins. Can the classifier find the four that matter?**
#
# Four features tell three species of penguin apart almost perfectly: bill length, bill depth,
# flipper length and mass. We now add features of pure noise, as a real table might include the
# weather or the time of day. Every feature is *standardised*: shifted and scaled to have mean 0 and
# variance 1. Half the birds are the training set, and the other half are the test set.
# Leave-one-out chooses $\sigma^2$.

# %%
import numpy as np

import brml_nn as nn
from brml_nn import beyond, definitions, exercises, experiments, explore, textbook
from brml_nn.notebook import show_source

x, y, x_test, y_test = experiments.noisy_penguins(noise=50)
for d in [4, 14, 54]:
    sigma2 = nn.select_sigma2(x[:, :d], y).best
    wrong = nn.soft_near_neigh(x[:, :d], x_test[:, :d], y, sigma2) != y_test
    print(f"{d - 4:2} noise features: {wrong.sum():2} test errors in {len(y_test)}")

# %% [markdown]
# We took no information away, and yet there are over ten times as many errors. The reason is that the
# distance treats all features as equally important.
#
# In about 45 minutes you will make the classifier learn which features matter. Learning a distance
# from data is called **metric learning**. Then you will use a distance that someone else has
# learned, to classify pieces of text. You need lessons 01 to 05, and the derivatives of $\exp$ and
# $\log$.
#
# ## Why noise does harm
#
# Take a query and two training points. Point A is of the query's own class, and point B is of
# another class. We want A to be the nearer one. The *margin* $\Delta = r_B^2 - r_A^2$ says by how
# much A is nearer.
#
# Say that the real features give $r_A^2 = 1$ and $r_B^2 = 4$, so the margin is 3. Now add one noise
# feature, in which the query has the value 1, A has $-1$ and B has 1. The query differs from A by
# 2, and from B by 0. This adds $2^2 = 4$ to $r_A^2$, and nothing to $r_B^2$. The margin falls to
# $4 - 5 = -1$, and the wrong point is now the nearer.
#
# In general, let the query, A and B have the values $u$, $a$ and $b$ in a noise feature. The
# feature adds this to the margin:
#
# $$
# \begin{aligned}
# & (u - b)^2 - (u - a)^2 \\
# & \quad = b^2 - a^2 - 2ub + 2ua .
# \end{aligned} \tag{15.1}
# $$
#
# The noise is as likely to help A as to help B, so the mean of (15.1) is 0. But its variance is
# not 0. For standard Gaussian noise the variance is 12, as the optional part shows. The variances
# of independent features add up. So $M$ noise features change the margin by a random amount with
#
# $$
# \text{standard deviation} = \sqrt{12 M} . \tag{15.2}
# $$
#
# Let us check that by simulation, and compare it with the margin that the four real features give.

# %%
u, a, b = np.random.default_rng(0).normal(size=(3, 20_000, 50))
noise = np.sum((u - b) ** 2 - (u - a) ** 2, axis=1)
print(f"50 noise features: standard deviation {noise.std():.1f}; by (15.2) {np.sqrt(12 * 50):.1f}")

real_r2 = textbook.squared_distances(x_test[:, :4], x[:, :4])
same_class = y_test[:, None] == y
print(
    f"4 real features: mean margin {real_r2[~same_class].mean() - real_r2[same_class].mean():.1f}"
)

# %% [markdown]
# The real features give a margin of about 9, and the noise typically moves the margin up or down by
# about 24. So a point of another class is often the nearer one. No choice of $\sigma^2$ can repair
# this, because $\sigma^2$ scales the real features and the noise together.
#
# ## One weight for each feature
#
# The cure is to give each feature $j$ its own variance $\sigma_j^2$. We call $w_j = 1/\sigma_j^2$
# the feature's *weight*. Each squared difference is multiplied by its weight before we add them up.
# A large weight makes a feature important, and a weight of 0 removes it.
#
# Here is an example that we will use for a while. We leave out one row, at $(0, 0)$. Only two
# training points remain to vote on its class, and we call them the *voters*. Both weights are 1.
#
# | Voter | Class | Place | $r^2$ | Kernel $e^{-r^2/2}$ |
# |:-:|:-:|:-:|:-:|:-:|
# | A | the same | $(1, 2)$ | $1 w_1 + 4 w_2 = 5$ | 0.082 |
# | B | another | $(2, 1)$ | $4 w_1 + 1 w_2 = 5$ | 0.082 |
#
# The two kernels are equal, so the true class gets half the vote: its posterior is $p = 0.5$.
#
# We need a number that says how bad this is. A count of errors will not do, because a small change
# in a weight usually leaves the count the same, so the count cannot tell us which way to move the
# weight. We use the *loss* $-\log p$, which here is 0.693. The loss is 0 if the true class gets the
# whole vote, and it grows as $p$ falls. Its mean over the rows is the log loss, or cross-entropy,
# of (5.3).
#
# Now the same in symbols. Row $i$ is left out, and row $n$ is a voter. They differ by $d_{inj}$ in
# feature $j$. The voter's kernel is
#
# $$
# \begin{aligned}
# K_{in} &= \exp\Big( -\frac{1}{2} \sum_j w_j \, d_{inj}^2 \Big) , \\
# d_{inj} &= x_{ij} - x_{nj} .
# \end{aligned} \tag{15.3}
# $$
#
# The voter's share of the vote, $a_{in}$, is its kernel divided by the sum of all the voters'
# kernels. Let $s_{in}$ be 1 if the voter is of the same class as row $i$, and 0 if it is not.
# Adding the shares of the same-class voters gives the posterior $p_i$ of the true class. Adding the
# losses of all $N$ rows gives the total loss $L$:
#
# $$
# \begin{aligned}
# a_{in} &= K_{in} \Big/ \sum_{m \ne i} K_{im} , \\
# p_i &= \sum_{n \ne i} a_{in} \, s_{in} , \\
# L &= -\sum_i \log (p_i + \varepsilon) .
# \end{aligned} \tag{15.4}
# $$
#
# The small number $\varepsilon = 1/N$ is a safeguard. Without it, one row with a wrong label could
# have $p_i$ near 0, and its huge loss would decide all the weights. We leave $\varepsilon$ out when
# we work by hand.
#
# We need no new classifier for (15.3). If we multiply feature $j$ by $\sqrt{w_j}$, its squared
# differences are multiplied by $w_j$. So we do that, and then use the classifier of
# [lesson 03](03-soft-nearest-neighbours.ipynb) with $\sigma^2 = 1$.
#
# **Predict.** In the explorer, the class depends on $x_1$ alone, and $x_2$ is noise. Should
# $\sigma_2^2$ be large or small? In the second panel, the dashed line marks the settings where the
# two variances are equal. Is the lowest loss on that line?

# %%
explore.two_variances()

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Try $\sigma_1^2 = 0.01$ and $\sigma_2^2 = 100$. The kernel becomes tall and thin, and the decision
# boundary becomes a set of upright lines. A *large* variance means a weight near 0, so the
# classifier ignores $x_2$.
#
# In the second panel, the lowest loss is in the palest area, at the top left. The dashed line does
# not pass through that area. So no single $\sigma^2$ is as good as the best pair of different
# variances.
#
# </details>
#
# ## The gradient
#
# To draw that panel we tried 21 values of each variance, which is $21^2 = 441$ settings. With 54
# features there would be $21^{54}$ settings, far too many to try. Instead, we start from one
# setting and ask which way each weight should move.
#
# In our example, let us raise one weight at a time, from 1 to 1.01, and calculate the loss again.


# %%
def example_loss(w1, w2):
    kernel_a = np.exp(-(1 * w1 + 4 * w2) / 2)
    kernel_b = np.exp(-(4 * w1 + 1 * w2) / 2)
    return -np.log(kernel_a / (kernel_a + kernel_b))


for w1, w2 in [(1, 1), (1.01, 1), (1, 1.01), (1.3, 0.7)]:
    print(f"w₁ = {w1:.2f}, w₂ = {w2:.2f}: loss {example_loss(w1, w2):.5f}")

# %% [markdown]
# Raising $w_1$ by 0.01 lowers the loss by about 0.0075. That is a rate of $-0.0075 / 0.01 = -0.75$.
# The rate at which the loss changes with one weight, while the others stay fixed, is a **partial
# derivative**. It is written with the sign $\partial$, as in $\partial L / \partial w_1$. Raising
# $w_2$ *raises* the loss, at a rate of $+0.75$. The list of all the partial derivatives, here
# $(-0.75, +0.75)$, is the **gradient**.
#
# To lower the loss, move each weight against the sign of its partial derivative. Let us subtract
# 0.4 times the gradient. Then $w_1$ rises to 1.3, and $w_2$ falls to 0.7. The last line of the
# output shows that the loss falls from 0.69 to 0.34. Repeating this step, with a new gradient each
# time, is called **gradient descent**. The number 0.4 is the *learning rate*.
#
# We found the gradient by trying each weight in turn. A formula is quicker, and it explains the
# result. We derive it for one left-out row, so we drop the index $i$.
#
# **Step 1. Write the loss as a difference.** Let $S_{\text{same}}$ be the sum of the kernels of the
# same-class voters, and $S_{\text{all}}$ the sum of all the voters' kernels. Then
# $p = S_{\text{same}} / S_{\text{all}}$, so
#
# $$
# -\log p = \log S_{\text{all}} - \log S_{\text{same}} .
# $$
#
# **Step 2. Differentiate one kernel.** In the exponent of (15.3), $w_j$ is multiplied by
# $-\frac{1}{2} d_{nj}^2$. By the chain rule, that factor comes down in front:
#
# $$
# \frac{\partial K_n}{\partial w_j} = -\frac{1}{2} \, d_{nj}^2 \, K_n .
# $$
#
# **Step 3. Differentiate the log of a sum of kernels.** The derivative of $\log S$ is the
# derivative of $S$, divided by $S$. With step 2 for each term of $S = \sum_n K_n$,
#
# $$
# \frac{\partial \log S}{\partial w_j} = -\frac{1}{2} \, \frac{\sum_n K_n \, d_{nj}^2}{\sum_n K_n} .
# $$
#
# The last fraction is a mean of the squared differences $d_{nj}^2$, in which each voter counts in
# proportion to its kernel. Call this mean $m_{\text{all}}$ when the sums are over all the voters,
# and $m_{\text{same}}$ when they are over the same-class voters.
#
# **Step 4. Subtract.** By step 3, the two logs of step 1 have the derivatives
# $-\frac{1}{2} m_{\text{all}}$ and $-\frac{1}{2} m_{\text{same}}$. The first minus the second is
#
# $$
# \frac{\partial (-\log p)}{\partial w_j} = \frac{m_{\text{same}} - m_{\text{all}}}{2} . \tag{15.5}
# $$
#
# Check it on the example. In feature 1, the squared differences are 1 for A and 4 for B. Only A is
# of the same class, so $m_{\text{same}} = 1$. The two kernels are equal, so
# $m_{\text{all}} = (1 + 4)/2 = 2.5$. Then (15.5) gives $(1 - 2.5)/2 = -0.75$, just as we measured.
#
# In general, if $m_{\text{same}}$ is less than $m_{\text{all}}$, the partial derivative is
# negative, so a larger weight lowers the loss.
#
# > Gradient descent **raises a feature's weight if, in that feature, the voters of the same class
# > are nearer than the average voter.**
#
# In other words, a feature gains weight if it helps to pick out a row's own class. The gradient of
# the total loss adds up the contributions of all the rows.
#
# ## Overfitting and regularisation
#
# We are about to fit 54 weights to only 171 training rows. By luck, some noise features will put a
# difficult bird nearer to its own species, and gradient descent will raise their weights. That
# lowers the loss on the training set, but it does not help with new birds. This is overfitting.
#
# It can get worse. Suppose that the weights reach a point where every row's *nearest* neighbour is
# of its own class. Multiplying all the weights by a large number is like letting $\sigma^2 \to 0$:
# the nearest neighbour gets the whole vote. Then every $p_i$ is nearly 1, and the loss is as low as
# it can be. So the loss rewards huge weights, and huge weights make the classifier certain of every
# prediction, including the wrong ones.
#
# The usual remedy is **regularisation**: we add a *penalty* for large weights to the loss. We
# minimise
#
# $$
# L + \lambda \sum_j w_j , \tag{15.6}
# $$
#
# where the hyperparameter $\lambda$ sets the strength of the penalty. A penalty on the sum of the
# weights' absolute values is called **L1 regularisation**. Our weights are never negative, so
# (15.6) is of that kind.
#
# Take $\lambda = 3$, so that raising a weight by 0.1 adds 0.3 to the penalty. If the larger weight
# lowers $L$ by 7, then (15.6) falls, and the change is worth making. If it lowers $L$ by only 0.2,
# then (15.6) rises. So a feature keeps its weight only if it helps enough, and L1 regularisation
# pushes the other weights all the way to 0. (The features must be standardised, or the penalty
# would depend on their units.)
#
# The explorer minimises (15.6) with L-BFGS, a relative of gradient descent that chooses the size of
# its own steps.
#
# **Predict.** With $\lambda = 3$, the noise features have lost nearly all their weight by step 10.
# Now suppose that $\lambda = 0$, and that we go on to step 40. What will happen to the
# leave-one-out loss? What will happen to the test loss?

# %%
explore.weights_descending()

# %% [markdown]
# <details><summary>What to notice</summary>
#
# With $\lambda = 0$, the leave-one-out loss falls to 0. The test loss falls at first, but then it
# rises. That is overfitting. The weights become very large, and many noise features keep a weight.
#
# Notice that leave-one-out did not warn us. We chose the weights to make the leave-one-out loss
# small, so that loss is no longer a fair test.
#
# With $\lambda = 30$ the penalty is too strong. All the weights stay small, so the kernels are too
# wide, and both losses are high. (The curves do not include the penalty, so a step that lowers
# (15.6) can raise them.)
#
# </details>
#
# `beyond.learn_weights` does all of this in one call, with $\lambda = 3$.

# %%
w = beyond.learn_weights(x, y)
for name, weight in zip(experiments.MEASUREMENTS, w[:4], strict=True):
    print(f"{name:14}{weight:.1f}")
print(f"all the noise {w[4:].sum():.1f}\n")

predictions = nn.soft_near_neigh(x * np.sqrt(w), x_test * np.sqrt(w), y, 1)
print("test errors:", np.sum(predictions != y_test))
print(f"correlation of flipper and mass: {np.corrcoef(x[:, 2], x[:, 3])[0, 1]:.2f}")

# %% [markdown]
# We are back to 3 test errors, as if we had never added the noise.
#
# The flipper length has lost its weight too, although it is a real feature. Heavy birds have long
# flippers, so once we know the mass, the flipper adds too little to be worth its penalty. So a
# weight of 0 means "not needed, given the other features". It does not mean "unrelated to the
# label".
#
# ## A distance between texts
#
# A text has no features until we make some, and that choice decides the distance. Here are 800
# definitions from the dictionary WordNet, 100 from each of eight categories. The task is to predict
# the category from the definition.

# %%
known = definitions.load_definitions()
known

# %% [markdown]
# We will try three ways to turn a text into a vector.
#
# **1. Word counts.** Make one feature for each word, and count how often the word occurs. Here are
# three short texts.
#
# | Text | big | wild | striped | cat | tea |
# |:--|:-:|:-:|:-:|:-:|:-:|
# | big wild striped cat | 1 | 1 | 1 | 1 | 0 |
# | cat | 0 | 0 | 0 | 1 | 0 |
# | tea | 0 | 0 | 0 | 0 | 1 |
#
# Take "cat" as the query. The first text differs from it in three features, so $r^2 = 3$. But "tea"
# differs from it in only two, so $r^2 = 2$. So "tea" is the nearer, just because it is short. To
# see why, expand the squared distance between two vectors $\mathbf{a}$ and $\mathbf{b}$:
#
# $$
# r^2 = \lVert \mathbf{a} \rVert^2 + \lVert \mathbf{b} \rVert^2 - 2 \, \mathbf{a} \cdot \mathbf{b} . \tag{15.7}
# $$
#
# Only the last term depends on the words that the texts share, and short texts share few words. The
# other two terms depend on the texts' lengths. So the shortest texts become the neighbours of
# almost every query.
#
# **2. Unit length.** To remove the effect of length, divide each vector by its length. The first
# text's vector has the length $\sqrt{1 + 1 + 1 + 1} = 2$, so it becomes $(0.5, 0.5, 0.5, 0.5, 0)$.
# It is now at $r^2 = 1$ from "cat", while "tea" is still at 2.
#
# For vectors of length 1, the first two terms of (15.7) are both 1, and the dot product is the
# cosine of the angle $\theta$ between the vectors. This cosine is called their
# **cosine similarity**. So
#
# $$
# r^2 = 2 - 2 \cos\theta . \tag{15.8}
# $$
#
# The text with the largest cosine similarity is therefore the nearest neighbour.
#
# **3. Embeddings.** Word counts cannot know that a *feline* is a *cat*. A neural network can learn
# that. It turns each text into a vector, called the text's **embedding**, and it is trained so that
# texts with similar meanings get nearby vectors. This is metric learning again, on a much larger
# scale. Our embeddings have 384 numbers and length 1. They come from the model all-MiniLM-L6-v2,
# which was trained on a billion pairs of related texts.
#
# We compare the three by leave-one-out accuracy. The last column is the mean number of words in a
# text's nearest neighbour.

# %%
forms = definitions.representations(known)
lengths = forms["word counts"].sum(axis=1)
print(f"The mean length is {lengths.mean():.0f} words.\n")
print("             1-NN  soft  neighbour")
for name, rows in forms.items():
    hard = 1 - nn.select_k(rows, known.categories, [1]).errors[0] / 800
    soft = 1 - nn.select_sigma2(rows, known.categories).errors.min() / 800
    nearest = nn.neighbour_graph(rows, k=1, metric="euclidean")  # for each row
    print(f"{name:12} {hard:4.0%} {soft:5.0%} {lengths[nearest].mean():4.0f} words")

# %% [markdown]
# With word counts, the nearest neighbours have only half the usual length, as (15.7) warned. Going
# from 1-NN to the soft classifier at its best $\sigma^2$ gains a few percentage points. Changing
# the distance gains far more: it takes the soft classifier from 50% with word counts to 88% with
# embeddings.
#
# **Predict.** Trout on a plate is *food*, and trout in a river is an *animal*. The explorer starts
# with the food. Which category will $k = 1$ predict? Then choose "compass". With word counts, what
# will its neighbours have in common with it?

# %%
explore.nearest_definitions()

# %% [markdown]
# <details><summary>What to notice</summary>
#
# The nearest definition is that of a living trout, so $k = 1$ wrongly predicts *animal*, and so
# does $\sigma^2 = 0.01$. With $k = 3$, or with $\sigma^2$ from 0.02 to 0.1, definitions of foods
# outvote the living trout. The network learned to put texts on the same *topic* near each other,
# and two texts on one topic can have different labels.
#
# With word counts, the neighbours of "compass" are short, and share only the word "for" with it. At
# unit length, one neighbour is the bugle, because it is also an "instrument". The embeddings find a
# "device" and a "tool", although the query has neither word.
#
# </details>
#
# ## Exercises
#
# ### Exercise 1: how many noise features hide a margin?
#
# The real features give a margin of 18. How many standard Gaussian noise features does it take to
# give that margin a standard deviation of 18?

# %%
answer = ...
exercises.drown_the_margin.check(answer)

# %% [markdown]
# ### Exercise 2: one row's gradient
#
# Write (15.5), for all the weights at once. In our example, `w` is `[1, 1]`, `d2` is
# `[[1, 4], [4, 1]]` and `same` is `[True, False]`. The result is `[-0.75, 0.75]`.


# %%
def row_gradient(w, d2, same):
    """Return the partial derivative of −log p for each weight in w.

    d2[n, j] is voter n's squared difference from the left-out row, in feature j.
    same[n] is True if voter n is of the same class as the left-out row.
    """
    ...


exercises.row_gradient.check(row_gradient)

# %% [markdown]
# ### Exercise 3: a search engine
#
# Find the $k$ rows of `vectors` with the largest cosine similarity to a query. These vectors do not
# have length 1.


# %%
def search_by_cosine(query, vectors, k):
    """Return the row numbers of the k most similar vectors, with the most similar first."""
    ...


exercises.search_by_cosine.check(search_by_cosine)

# %% [markdown]
# ## Summary
#
# - Noise features change every margin at random, and no single $\sigma^2$ can undo that.
# - Metric learning fits the distance to the data. We fitted one weight for each feature, by
#   following the gradient of the leave-one-out loss.
# - A feature gains weight if the voters of the same class are nearer in it than the average voter.
# - Many weights can overfit. L1 regularisation pushes the unhelpful weights to 0. Test on rows that
#   had no part in the fitting.
# - For vectors of length 1, the largest cosine similarity gives the nearest neighbour. Embeddings
#   give a distance between texts that someone else has learned.
#
# ## Practice
#
# Each question comes in many versions, with different numbers. A pencil and a calculator are enough.

# %%
exercises.practice(15)

# %% [markdown]
# Next: [16 · How sure?](16-how-sure.ipynb), which asks whether we can believe the classifier's
# probabilities.
#
# ## Optional
#
# ### Search by meaning
#
# If we show the neighbours and skip the vote, the classifier becomes a search engine. Here is the
# nearest definition to each of three phrases.

# %%
phrases = definitions.load_definitions("searches")
asked = definitions.representations(phrases, vocabulary=known)
for i, phrase in enumerate(phrases.texts):
    print(f"“{phrase}”")
    for name in ["unit length", "embeddings"]:
        cosines = forms[name] @ asked[name][i]
        print(f"- by {name}, {known.entry(np.argmax(cosines))}")
    print()

# %% [markdown]
# Word counts match words, even such words as "when" and "the". Embeddings match the meaning: the
# definition of *rush hour* does not contain "commuters", "jam" or "roads". A *vector database* does
# this kind of search over millions of rows. It saves time by measuring only some of the distances,
# so it may miss a few of the nearest rows.
#
# ### Your own text
#
# The course includes these embeddings, but not the model. To embed texts of your own, run
# `%pip install sentence-transformers` in a notebook. It is a large install, and its first use
# downloads the model, of about 90 MB. Then:
#
# ```python
# from sentence_transformers import SentenceTransformer
#
# encoder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
# texts = ["a hot drink made from roasted beans", "the bone that protects the knee"]
# mine = encoder.encode(texts, normalize_embeddings=True)
# print(nn.soft_near_neigh(known.embeddings, mine, known.categories, 0.05))
# ```
#
# That prints `['food' 'body']`. If you have labelled texts of your own, embed those too, and use
# them in place of `known`. Vectors from different models cannot be compared. This model is for
# English, and reads only about the first 200 words of a text.
#
# ### The vote is attention
#
# For vectors of length 1, (15.8) turns the kernel $\exp(-r^2 / 2\sigma^2)$ into
# $\exp(-1/\sigma^2) \exp(\cos\theta / \sigma^2)$. The first factor is the same for every voter, so
# it cancels from the shares of the vote:
#
# $$
# a_n = \frac{\exp(\cos\theta_n / \sigma^2)}{\sum_m \exp(\cos\theta_m / \sigma^2)} . \tag{15.9}
# $$
#
# This is the softmax of the dot products, each divided by $\sigma^2$. A transformer network uses it
# to decide how much each word should count, and there it is called *attention*.
#
# Our embedding model was trained with the same formula. Each text was compared with one related
# text and many unrelated ones, and the network was adjusted to give the related text the largest
# share. That is our loss (15.4), with one same-class voter for each row.
#
# ### Why the variance is 12
#
# In (15.1), $u$, $a$ and $b$ are independent standard Gaussians. Each has mean 0, and its square
# has mean 1. We need one more fact: the fourth power of a standard Gaussian has mean 3. (This mean
# is called its *fourth moment*.)
#
# 1. **The squares.** A variance is the mean of the square, minus the square of the mean. So $b^2$
#    has the variance $3 - 1^2 = 2$, and so has $a^2$.
# 2. **The products.** The term $2ub$ has mean 0. Its square, $4u^2b^2$, has mean
#    $4 \times 1 \times 1$. So its variance is 4, and so is the variance of $2ua$.
# 3. **No two of the four terms are correlated.** The two squares are independent. Every other pair
#    includes $2ub$ or $2ua$, which has mean 0. So the pair is uncorrelated if its product has mean
#    0. Each such product contains an odd power of $u$, $a$ or $b$, such as the $u$ in
#    $b^2 \cdot 2ub$. An odd power has mean 0, and the three variables are independent, so the whole
#    product has mean 0.
# 4. **So the variances add:** $2 + 2 + 4 + 4 = 12$.
#
# ### The whole gradient at once
#
# Here is how the library gets from (15.5) to fast code. In terms of the shares,
# $m_{\text{all}} = \sum_n a_{in} d_{inj}^2$ and
# $m_{\text{same}} = \sum_n a_{in} s_{in} d_{inj}^2 / p_i$. So
# $m_{\text{same}} - m_{\text{all}} = \sum_n a_{in} (s_{in} - p_i) \, d_{inj}^2 / p_i$. The
# derivative of $\log(p_i + \varepsilon)$ has $p_i + \varepsilon$ in its denominator, where the
# derivative of $\log p_i$ has $p_i$. So putting $\varepsilon$ back replaces the divisor $p_i$ by
# $p_i + \varepsilon$. Adding over the rows then gives
#
# $$
# \begin{aligned}
# \frac{\partial L}{\partial w_j} &= \frac{1}{2} \sum_i \sum_n c_{in} \, d_{inj}^2 , \\
# c_{in} &= \frac{a_{in} \, (s_{in} - p_i)}{p_i + \varepsilon} .
# \end{aligned} \tag{15.10}
# $$
#
# Now expand $d_{inj}^2 = x_{ij}^2 - 2 x_{ij} x_{nj} + x_{nj}^2$. The first term is the same for
# every voter $n$, so it contributes nothing, because
# $\sum_n a_{in} (s_{in} - p_i) = p_i - p_i = 0$. The other two terms are matrix products, which
# give all the features at once.

# %%
from brml_nn.beyond.learned_distance import descend, loss_and_gradient

show_source(loss_and_gradient)

# %% [markdown]
# A mistake in a gradient's formula gives no error message, so always check the formula as we did in
# the example: change one weight a little, and see how much the loss changes. This check is called
# *finite differences*.

# %%
same, itself = y[:, None] == y, np.eye(len(y), dtype=bool)
start = np.full(54, 10 / 54)  # equal weights
gradient = loss_and_gradient(start, x, same, itself)[1]

print("feature     by formula  by differences")
for j, name in enumerate([*experiments.MEASUREMENTS, "noise", "noise"]):
    change = np.zeros(54)
    change[j] = 0.00001
    loss_above = loss_and_gradient(start + change, x, same, itself)[0]
    loss_below = loss_and_gradient(start - change, x, same, itself)[0]
    print(f"{name:12} {gradient[j]:9.3f} {(loss_above - loss_below) / 0.00002:15.3f}")

# %% [markdown]
# The two methods agree. The four real features have large negative partial derivatives, so gradient
# descent will raise their weights.
#
# The library's `descend` passes this gradient to SciPy's L-BFGS. It adjusts $\log w_j$ and not
# $w_j$, so that no weight can become negative. By the chain rule, the partial derivative for
# $\log w_j$ is $w_j$ times the partial derivative for $w_j$.
#
# ### Was it luck?
#
# The explorer showed only one draw of the noise. Here are the medians over ten draws, each with its
# own training and test sets.


# %%
def fit_and_test(penalty, seed):
    train, labels, test, truth = experiments.noisy_penguins(seed=seed)
    scale = np.sqrt(descend(train, labels, np.arange(171), penalty)[-1])
    r2 = textbook.squared_distances(train * scale, train * scale)
    log_p = nn.class_log_posterior(train * scale, test * scale, labels, 1)
    test_errors = np.sum(log_p.argmax(axis=1) != truth)
    test_loss = -log_p[np.arange(171), truth].mean()
    return textbook.leave_one_out_errors(r2, labels, 1), test_errors, test_loss


print("    left-out    test      test\n λ    errors  errors  log loss")
for penalty in [0, 3, 30]:
    medians = np.median([fit_and_test(penalty, seed) for seed in range(10)], axis=0)
    print(f"{penalty:2} {medians[0]:9g} {medians[1]:7g} {medians[2]:9.1f}")

# %% [markdown]
# With no penalty, leave-one-out reports no errors, although the test set has several. The median
# number of test errors is the same as with $\lambda = 3$, but the test log loss is higher. So here
# overfitting harms the probabilities, and not the predicted labels.
#
# To choose $\lambda$ for a table of your own, you would need a validation set, separate from the
# test set.
#
# ### Tables with no added noise
#
# Does metric learning help on ordinary tables? Here are two that come with scikit-learn. We use
# cross-validation: each fifth of the rows takes a turn as the test set, and the weights are learned
# again from the other rows.

# %%
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from brml_nn.sklearn import SoftNearestNeighbours

folds = StratifiedKFold(shuffle=True, random_state=0)
for name, table in [("wines", load_wine()), ("tumours", load_breast_cancer())]:
    for kind, weights in [("one σ²", None), ("learned", "learn")]:
        model = make_pipeline(StandardScaler(), SoftNearestNeighbours(weights=weights))
        accuracy = cross_val_score(model, table.data, table.target, cv=folds).mean()
        print(f"{name:8} {kind:8} {accuracy:.0%} right")

# %% [markdown]
# The learned distance gains about one percentage point on the wines, and nothing on the tumours. It
# helps most when a table has many useless features. On your own table, `nn.evaluate` of
# [lesson 12](12-your-own-data.ipynb) tries it for you, and the report's `.weights` gives each
# feature's share of the weight.
#
# ### Exercise 4 (pencil): slanting stripes
#
# Turn the stripes of the first explorer by 45°, so that the class depends on $x_1 + x_2$ alone. Can
# any weights $w_1$ and $w_2$ ignore the useless direction, and keep the useful one? If not, what
# could?
#
# <details><summary>Solution</summary>
#
# No. A step of $(1, -1)$ runs along a stripe, and a step of $(1, 1)$ runs across the stripes. By
# (15.3), both steps have $r^2 = w_1 + w_2$, so the kernel cannot tell them apart. Weights can only
# stretch the axes.
#
# Multiply the rows by a *matrix* instead, so that
# $r^2 = \lVert \mathbf{A} (\mathbf{x}_i - \mathbf{x}_n) \rVert^2$. With $\mathbf{A} = (1 \;\; 1)$,
# the two steps have $r^2 = 0$ and $r^2 = 4$. Learning $\mathbf{A}$ is called *neighbourhood
# components analysis* (Goldberger, Roweis, Hinton and Salakhutdinov, 2004). Our weights are the
# special case in which $\mathbf{A}$ is diagonal. For $D$ features, a full matrix has $D^2$ numbers
# to fit, so it overfits more easily.
#
# </details>
