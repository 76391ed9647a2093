"""From a prior and a study to a posterior."""

from __future__ import annotations

from bayeslab.distributions.base import Distribution
from bayeslab.distributions.from_scipy import Prior
from bayeslab.inference.updating.product import Likelihood
from bayeslab.studies.base import Model, Study, as_study

__all__ = ["update"]


def update(prior: Prior, study: Study | Model) -> Distribution:
    """Apply Bayes' rule: the posterior is the prior times the likelihood, rescaled.

    `prior` says how credible each value of the parameter was beforehand, and the likelihood says
    how well each value predicted the `study` (Bayes, 1763). A conjugate prior keeps its family,
    and a mixture stays a mixture with new weights. For TwoRates the prior is on each rate, and the
    posterior is of their difference.

    >>> import bayeslab as bl
    >>> update(bl.Beta(1, 1), bl.Binomial(15, 25))
    Beta(16, 11)
    >>> update(bl.Normal(0.3, 0.1), bl.TwoGroups.from_d(0.5, n_per_group=200))
    Posterior(median 0.40, central 95% [0.26, 0.54])
    >>> update(bl.Beta(1, 1), bl.TwoRates(bl.Binomial(15, 25), bl.Binomial(6, 25)))
    Beta(16, 11) minus Beta(7, 20)
    """
    study = as_study(study, single=True)
    prior, likelihood = study._as_prior(prior), Likelihood(study)

    product = prior * likelihood
    return product.rescaled()  # So that its total probability is 1.
