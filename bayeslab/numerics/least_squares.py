"""Least squares, on which lines, trials and linear models all rest."""

from typing import NamedTuple

import numpy as np

from bayeslab.arrays import Floats


class Fit(NamedTuple):
    """The best weights for the columns of a design. Several outcomes get a column each."""

    coefficients: Floats
    pulls: Floats  # How much each score adds to each coefficient: coefficients = pulls @ scores.
    residuals: Floats
    df: int


def least_squares(design: Floats, scores: Floats) -> Fit:
    """Fit a design whose columns are independent.

    >>> design = np.array([[1.0, 0], [1, 1], [1, 2]])
    >>> least_squares(design, np.array([1.0, 3, 5])).coefficients.round(2).tolist()
    [1.0, 2.0]
    """
    axes, triangle = np.linalg.qr(design)
    pulls = np.linalg.inv(triangle) @ axes.T
    residuals = scores - axes @ (axes.T @ scores)
    return Fit(pulls @ scores, pulls, residuals, len(design) - design.shape[1])


def contrasts(levels: int) -> Floats:
    """Every way in which so many levels can differ: columns of length 1, at right angles.

    >>> (contrasts(2) * 2**0.5).round(2).tolist()
    [[1.0], [-1.0]]
    """
    sizes = np.arange(1, levels)
    columns = np.triu(np.ones((levels, levels - 1))) - np.eye(levels, levels - 1, -1) * sizes
    return columns / np.sqrt(sizes * (sizes + 1))
