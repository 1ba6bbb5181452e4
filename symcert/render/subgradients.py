"""At a kink the kernel is content that some subgradients balance. A printed proof has to say which."""

from symcert.exact.column import Column
from symcert.exact.region import Region
from symcert.exact.relations import Relation
from symcert.exact.values import ONE, ZERO, Value
from symcert.kernel.duality import Duality
from symcert.model.atoms import Atom
from symcert.model.blocks import Block


def with_subgradients(duality: Duality) -> Duality:
    """The same optimum, with subgradients stated for any atom that has kinks. A bound has its own in (D2)."""
    if duality.solution.gap is None:
        for atom in duality.form.atoms:
            if atom.kinked and atom.own_block and atom.part not in duality.solution:
                duality = _stating(duality, atom, _balancing(duality, atom, atom.own_block))
    return duality


def _stating(duality: Duality, atom: Atom, subgradients: Column) -> Duality:
    return Duality(duality.form, duality.solution.changed(**{atom.part: subgradients}), duality.region)


def _balancing(duality: Duality, atom: Atom, block: Block) -> Column:
    """The rows of each variable go the same share of the way from their least slope to their greatest.

    The derivative of the Lagrangian is affine in that share, and is brought as near to zero as it can be.
    """
    low, high = atom.subgradients(atom.argument.at(duality.solution), duality.region)
    at_low, at_high = (_stating(duality, atom, end).gradient(block)[0] for end in (low, high))
    shares = Column.of(_share(start, stop, duality.region) for start, stop in zip(at_low, at_high))
    return low + shares[atom.argument.terms[0].matrix().columns] * (high - low)


def _share(start: Value, stop: Value, region: Region) -> Value:
    """The s between 0 and 1 at which start + s (stop − start) is nearest to zero."""
    if start == stop or region.proves(Relation(share := start / (start - stop), "<=")):
        return ZERO
    return ONE if region.proves(Relation(share - 1, ">=")) else share
