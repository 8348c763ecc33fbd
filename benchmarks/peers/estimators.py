"""From a library and a target to each column's frequency over 40 half-samples."""

import numpy as np
import pysindy as ps
from sklearn.linear_model import LassoCV, lars_path_gram

TRUE = [3, 7, 12]


def problem(rows, columns):
    rng = np.random.default_rng(0)
    x = rng.standard_normal((rows, columns))
    x += 0.8 * np.roll(x, 1, axis=1)
    return x, x[:, TRUE] @ [1, -0.7, 0.5] + 0.3 * rng.standard_normal(rows)


def resample(x, y, choose):
    """choose takes a half-sample of unit columns, and returns a mask for each penalty."""
    rng = np.random.default_rng(1)
    x, y = x / np.linalg.norm(x, axis=0), y / np.linalg.norm(y)
    follow = choose(x, y, rng)
    halves = (rng.choice(len(y), len(y) // 2, replace=False) for _ in range(40))
    return np.mean([follow(x[rows], y[rows]) for rows in halves], axis=0)


def path_at(x, y, weights, alphas):
    """The Lasso's exact path, from the Gram matrix, which is scikit-learn's quickest way to it."""
    alphas = alphas * len(y)  # it would take any under 1e-7 for the last
    knots, _, path = lars_path_gram(weights * (y @ x), np.outer(weights, weights) * (x.T @ x), n_samples=1, alpha_min=alphas[-1], method="lasso")
    return np.array([np.interp(-alphas, -knots, column) for column in path]).T


def lasso(adaptive, randomised):
    def choose(x, y, rng):
        weights = np.linalg.solve(x.T @ x, y @ x) ** 2 if adaptive else np.ones(x.shape[1])
        alphas = 10 ** np.round(np.log10(np.linalg.norm(y @ x) / len(y))) * np.logspace(0, -3, 10)
        draw = lambda: np.maximum(rng.beta(1, 2, len(weights)), 0.1) if randomised else 1
        return lambda x, y: path_at(x, y, weights * draw(), alphas) != 0

    return choose


def cross_validated(x, y):
    return LassoCV(cv=5, fit_intercept=False).fit(x, y)


def lassocv(x, y, _):
    alphas = cross_validated(x, y).alphas_
    return lambda x, y: np.abs(path_at(x, y, np.ones(x.shape[1]), alphas)) >= 0.1


def sequential(ridge):
    """PySINDy gets one threshold, where deepmod sweeps 41."""
    return lambda *_: lambda x, y: ps.STLSQ(threshold=0.1, alpha=ridge, unbias=False).fit(x, y).coef_ != 0


def iht(x, y, _):
    """No package has it, so this is deepmod's algorithm in NumPy."""
    thresholds, rate = np.abs(y @ x).max() * np.logspace(0, -1, 20), 4 / np.linalg.eigvalsh(x.T @ x)[-1]

    def follow(x, y):
        gram, products, masks = x.T @ x, y @ x, []
        start = np.linalg.solve(gram + 0.01 * np.diag(np.diag(gram)), products)
        for threshold in thresholds:
            fit, mask = start, None
            for _ in range(50):
                before, mask = mask, np.abs(fit + rate * (products - gram @ fit)) >= threshold
                if np.array_equal(before, mask):
                    break
                fit = np.zeros(len(fit))
                fit[mask] = np.linalg.solve(gram[np.ix_(mask, mask)], products[mask])
            masks.append(mask)
        return masks

    return follow


def run(bench):
    bench.head("estimator", "one fit, not resampled, ms")
    for shape in (2000, 36), (30_000, 60):
        x, y = problem(*shape)
        np.save(path := bench.folder / "problem.npy", np.column_stack([x, y]))
        one_path = lambda: path_at(x, y, np.ones(x.shape[1]), np.array([0.01]))
        one_stlsq = lambda: ps.STLSQ(threshold=0.1).fit(x, y)
        for name, peer, choose, once in [
            ("radalasso", "scikit-learn", lasso(True, True), None),
            ("adalasso", "scikit-learn", lasso(True, False), None),
            ("randomised-lasso", "scikit-learn", lasso(False, True), None),
            ("lasso", "scikit-learn", lasso(False, False), one_path),
            ("lassocv", "scikit-learn", lassocv, lambda: cross_validated(x, y)),
            ("stlsq", "PySINDy", sequential(0), one_stlsq),
            ("stridge", "PySINDy", sequential(1e-5), one_stlsq),
            ("iht", "NumPy", iht, None),
        ]:
            seconds, chosen = bench.ours("estimator", name, [path])
            agrees = lambda frequencies: set(TRUE) <= set(chosen) & set(np.flatnonzero(frequencies.max(axis=0) > 0.9))
            bench.row(name, "{} x {}".format(*shape), seconds, {peer: lambda: resample(x, y, choose)}, agrees, once, uses_blas=True)
