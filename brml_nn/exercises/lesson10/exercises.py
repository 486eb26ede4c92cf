import numpy as np

from ..checking import Case, FunctionExercise, ValueExercise


def squared_mahalanobis() -> float:
    S = np.array([[4.0, 1.8], [1.8, 1.0]])
    b = np.array([-1.0, 2.0])
    return float(b @ np.linalg.solve(S, b))


_S, _B = np.array([[4.0, 1.8], [1.8, 1.0]]), np.array([-1.0, 2.0])

mahalanobis = ValueExercise(
    task="Find the squared Mahalanobis distance from the mean to the point B.",
    model=squared_mahalanobis,
    rtol=2e-3,
    mistakes={
        "That is the distance. The exercise asks for its square.": squared_mahalanobis() ** 0.5,
        "That is the squared Euclidean distance, which ignores S.": _B @ _B,
        "That uses S where equation (10.5) has its inverse.": _B @ _S @ _B,
        "That divides each feature by its own variance but ignores the covariance, 1.8.": (
            _B**2 @ (1 / np.diag(_S))
        ),
        "Divide by the determinant of S when you invert it.": (
            squared_mahalanobis() * np.linalg.det(_S)
        ),
    },
    hints=[
        "The mean is 0, so equation (10.5) is bᵀS⁻¹b with b = (−1, 2).",
        "The inverse of [[p, q], [q, r]] is [[r, −q], [−q, p]] divided by pr − q².",
    ],
    explanation=(
        "The determinant is 4 − 1.8² = 0.76, so r² = (1·1 + 2·1.8·2 + 4·4)/0.76 = 24.2/0.76 = "
        "31.84. Its square root, 5.6, is the length of B in the right-hand panel."
    ),
)


def pca_distances(xtrain: np.ndarray, xtest: np.ndarray, components: int) -> np.ndarray:
    mean = xtrain.mean(axis=0)
    S = (xtrain - mean).T @ (xtrain - mean) / len(xtrain)
    _, U = np.linalg.eigh(S)  # eigenvectors are columns, least variance first
    U = U[:, ::-1][:, :components]
    t_train, t_test = (xtrain - mean) @ U, (xtest - mean) @ U
    return ((t_test[:, None] - t_train[None]) ** 2).sum(axis=2)


def _cases() -> list[Case]:
    rng = np.random.default_rng(0)
    x = rng.normal(size=(15, 4)) @ rng.normal(size=(4, 4)) + [3, -2, 5, 1]
    return [
        Case("12 training rows, 3 test rows and 2 components", (x[:12], x[12:], 2)),
        Case("one test row and 1 component", (x[:12], x[12:13], 1)),
        Case("all 4 components", (x[:9], x[9:], 4), "With every axis kept, no distance changes."),
    ]


project = FunctionExercise(
    task="Write pca_distances(xtrain, xtest, components).",
    model=pca_distances,
    cases=_cases,
    mistakes={
        "These are the axes of least variance. eigh lists the smallest eigenvalue first.": {
            "U[:, ::-1]": "U"
        },
        "You took rows of eigh's matrix. Its eigenvectors are the columns.": {
            "U[:, ::-1]": "U[::-1].T"
        },
        "The covariance needs the mean subtracted first.": {
            "(xtrain - mean).T @ (xtrain - mean)": "xtrain.T @ xtrain"
        },
        "The test rows helped to choose the axes. Fit them to the training rows alone.": {
            "eigh(S)": "eigh(np.cov(np.vstack([xtrain, xtest]).T))"
        },
        "You centred the test rows on their own mean. Use the training mean for both.": {
            "xtest - mean": "xtest - xtest.mean(axis=0)"
        },
        "These are distances. The exercise asks for their squares.": {
            ".sum(axis=2)": ".sum(axis=2) ** 0.5"
        },
    },
    hints=[
        "Find the axes from xtrain alone, by (10.2). Then use the same axes for both sets of rows.",
        "np.linalg.eigh(S) returns eigenvalues in rising order, and eigenvectors as columns.",
        "Put the eigenvectors that you keep in the columns of U. Then (x - mean) @ U is (10.3).",
    ],
    explanation=(
        "The axes come from the training rows, and both sets of rows go through the same map. "
        "An eigenvector's sign is arbitrary, but no distance depends on it."
    ),
)
