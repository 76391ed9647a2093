"""Ways in which a sound-looking model gives a false answer. Each stops it, if it does here."""

from collections.abc import Sequence

import numpy as np
from scipy.special import fdtrc, stdtr

from bayeslab.arrays import Floats
from bayeslab.data.checked import CheckedTable, Name, marks_for
from bayeslab.data.design import Factor, as_factor
from bayeslab.data.stop import Remedy, Stop
from bayeslab.formatting import p_text
from bayeslab.prose import apa
from bayeslab.prose.paragraph import say
from bayeslab.studies.linear.design import Design, Term, term_name, term_words
from bayeslab.studies.linear.f_tests import FTests

_ALPHA, _CLEARLY = 0.05, 0.01
_CAUSE_TO_ASK = 0.1  # The p of a difference in slopes, or in who left. Those tests are weak.
_MOST_CODES = 7  # A covariate with more values than this is hardly a set of groups.


def require_lines(design: Design, table: CheckedTable, by: list[Name]) -> None:
    """Stop at a covariate with a few whole values whose means lie far off its line."""
    misses = design.fit.residuals.mean(axis=1)
    for name, x in _coded(design).items():
        values, which, sizes = np.unique(x, return_inverse=True, return_counts=True)
        means, df = np.bincount(which, misses) / sizes, design.fit.df - len(values) + 2
        noise = np.sum((misses - means[which]) ** 2)
        if len(values) > _MOST_CODES or df < 1 or "line" in marks_for(table.keep, table.find(name)):
            continue
        bends = len(values) - 2
        if noise and fdtrc(bends, df, sizes @ means**2 / bends / (noise / df)) < 0.001:
            raise Stop(
                f"{name!r} has only {len(values)} values, and a straight line misses their means.",
                as_factor("its numbers stand for groups", name, by, list(design.covariates)),
                Remedy("you want a line all the same", table.adding("keep", name, ["line"])),
            )


def lines_words(design: Design) -> str:
    """What a reader must know where a line was fitted to something that may be no amount."""
    said = [
        f"{apa.quoted(name)} has {len(np.unique(x)):,} whole values, which were fitted as amounts "
        "on a straight line, and not as labels."
        for name, x in _coded(design).items()
    ]
    if len(np.unique(design.people.scores)) == 2:
        said.append("The outcome has only two values, so the model is a straight line for a share.")
    return " ".join(said)


def _coded(design: Design) -> dict[str, Floats]:
    """The covariates that may be codes: a few whole numbers, or a numbering of the people."""
    coded: dict[str, Floats] = {}
    for name, x in design.covariates.items():
        if not np.any(x % 1) and (count := len(np.unique(x))) > 2:
            is_numbering = count == len(x) and np.ptp(x) < 1.25 * count
            coded |= {name: x} if count <= min(_MOST_CODES, len(x) / 2) or is_numbering else {}
    return coded


def with_own_slopes(design: Design, factor: Factor) -> Design | None:
    """The design in which each level has slopes of its own, if there are enough people for that."""
    products = [(factor.name, name) for name in design.covariates]
    try:
        return Design(design.people, products, design.errors.equal_sds) if products else None
    except ValueError:
        return None


def require_parallel_slopes(design: Design) -> None:
    """Stop an ANCOVA whose groups have different slopes, if one slope for all changes an answer."""
    for factor in design.between if design.covariates else ():
        if not (freer := with_own_slopes(design, factor)):
            continue
        slopes = {term: FTests(freer).of(term).p for term in freer.interactions}
        term = min(slopes, key=slopes.__getitem__)
        change = _changed_answer(design, freer, [(factor.name,)])
        if change and slopes[term] * len(slopes) < _CAUSE_TO_ASK:
            raise Stop(
                f"The slope of {term[1]!r} seems to differ between the levels of {factor.name!r} "
                f"({p_text(slopes[term])}), and that changes the answer. With a slope for "
                f"each group, {change}.",
                Remedy(
                    "each group should have its own slope",
                    {"interactions": [term_name(term)]},
                    design={"interactions": [term_words(term)]},
                ),
                Remedy("you want one slope for all", {"interactions": []}),
            )


def checked_losses(design: Design, table: CheckedTable, *safe: Remedy) -> str:
    """Any answer about the groups' averages that the losses change, in words.

    If they change the answer to whether the groups changed differently, which is what a trial asks,
    stop, and offer any `safe` analysis.
    """
    losses, fuller = design.people.left_out["losses"], _with_leavers(design)
    if fuller is None:
        return ""
    terms = [term for term in design.factor_terms if design.parts(term)[0]]
    change = _changed_answer(design, fuller, [term for term in terms if design.parts(term)[1]])
    if change and "losses" not in marks_for(table.keep, first := next(iter(table.scored))):
        anyway = table.adding("keep", first, ["losses"])
        raise Stop(
            f"The people who lack a score ({losses}) scored differently from those who have them "
            f"all, and leaving them out changes the answer. With their scores allowed for, "
            f"{change}. An ANCOVA of the last score on the first is safe from losses that follow "
            "from the first score.",
            *safe,
            Remedy("you want only the complete people all the same", anyway),
        )
    return _changed_answer(design, fuller, terms)


def _with_leavers(design: Design) -> Design | None:
    """The design with the means that it would have had without losses, if the leavers differ."""
    people, leavers, groups = design.people, design.people.leavers, len(design.sizes)
    if not (design.within and design.between and leavers and len(leavers.scores)):
        return None
    expected = design.columns_at(leavers.cells, leavers.covariates) @ design.fit.coefficients
    apart = leavers.scores - design.grand_mean - expected
    seen = np.isfinite(apart).any(axis=1)
    apart, cells = apart[seen], leavers.cells[seen]
    covariance = design.errors.covariance
    if not _leavers_differ(design, [apart[cells == c] for c in range(groups)], covariance):
        return None
    totals = np.zeros((groups, len(covariance)))
    np.add.at(totals, cells, _filled_in(apart, covariance))
    shifts = totals / (design.sizes + np.bincount(cells, minlength=groups))[:, None]
    everyone = people._replace(scores=people.scores + shifts[people.cells])
    return Design(everyone, design.interactions, design.errors.equal_sds)


def _changed_answer(first: Design, second: Design, terms: Sequence[Term]) -> str:
    """The first of these terms that loses its significance, or clearly gains it, in words."""
    for term in terms:
        before, after = (FTests(design).of(term).p for design in (first, second))
        if before < _ALPHA <= after or (before >= _ALPHA and after < _CLEARLY):
            return say(
                "{} goes from {} to {}",
                *(apa.quoted(term_name(term)), apa.p_value(before), apa.p_value(after)),
            )
    return ""


def _leavers_differ(design: Design, groups: list[Floats], covariance: Floats) -> bool:
    """Whether in some group and condition a t test tells the leavers from the rest."""
    seen = np.array([np.isfinite(apart).sum(axis=0) for apart in groups])
    totals = np.array([np.nansum(apart, axis=0) for apart in groups])
    noise = np.diag(covariance) * (seen + seen**2 / design.sizes[:, None])
    t = np.abs(totals[noise > 0]) / np.sqrt(noise[noise > 0])
    return bool((2 * stdtr(design.fit.df, -t) * len(t) < _CAUSE_TO_ASK).any())


def _filled_in(apart: Floats, covariance: Floats) -> Floats:
    """Each gap as the person's other scores predict it. All are distances from the fit."""
    filled, known = np.empty_like(apart), np.isfinite(apart)
    for seen in np.unique(known, axis=0):
        alike = (known == seen).all(axis=1)
        slopes = np.linalg.pinv(covariance[seen][:, seen]) @ covariance[seen]
        filled[alike] = apart[alike][:, seen] @ slopes
    return filled
