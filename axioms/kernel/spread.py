"""A second normal form, for identities that the first one misses."""

from flint import fmpq

from axioms.kernel.algebra import Algebra, Ratio, constant
from axioms.kernel.terms import PI, Term, is_integer

_MOST_POWER = 40


class Spread(Algebra):
    """exp of a sum is the product of the exps of its monomials, and exp(p·m/q) is exp(m/q)ᵖ.

    So exp(u + v) = exp(u)·exp(v) even if u and v have different denominators. Each piece's
    denominator divides that of the whole, and so is not 0. Also atan(±1) is ±π/4, and
    (uᵃ)ᵇ is u if ab = 1 and a is no whole literal, since then u ≥ 0.
    """

    def _convert(self, term: Term) -> Ratio:
        if term.op == "atan" and (inner := self._known[term.args[0]]) in map(constant, (1, -1)):
            return self.product([inner, self._atom(PI, PI), constant(fmpq(1, 4))])
        if term.op == "pow" == term.args[0].op and not is_integer(term.args[0].args[1]):
            (base, first), second = term.args[0].args, term.args[1]
            if self.product([self._known[first], self._known[second]]) == constant(1):
                return self._known[base]
        return super()._convert(term)

    def _exp(self, r: Ratio) -> Ratio:
        whole, rest = divmod(r.top, r.bottom)
        parts = []
        for top, bottom in (Ratio(whole), Ratio(rest, r.bottom)):
            for powers, c in top.terms():
                k = int(c.p) if abs(c.p) <= _MOST_POWER else 1
                piece = self._lowest(top.context().from_dict({powers: c / k}), bottom)
                parts.append(self._whole_power(super()._exp(piece), k))
        return self.product(parts)
