#include "hone/analyses/schedule/AffineNest.h"

using namespace llvm;

namespace hone::schedule {

double magnitudeOf(const Polynomial &P) {
  double Sum = 0;
  for (const auto &[Factors, Coefficient] : P.terms())
    Sum += std::abs(double(Coefficient)) *
           std::pow(double(ParameterLimit), Factors.size());
  return Sum;
}

int AffineNest::loopOf(AtomId Id) const {
  auto Found = find_if(Loops, [&](const Loop &L) { return L.Counter == Id; });
  return Found == Loops.end() ? None : int(Found - Loops.begin());
}

std::vector<int> AffineNest::loopsTo(int Inner) const {
  std::vector<int> Chain;
  for (; Inner != None; Inner = Loops[Inner].Parent)
    Chain.insert(Chain.begin(), Inner);
  return Chain;
}

Polynomial AffineNest::extremeOf(Polynomial P, ArrayRef<int> Over, int Sign,
                                 Constraints *Assumed) const {
  for (int Number : reverse(Over)) {
    const Loop &Own = Loops[Number];
    std::optional<Polynomial> Factor = P.factorOf(Own.Counter);
    if (!Factor || !P.isExact())
      return Polynomial::inexact();
    if (*Factor == 0)
      continue;
    int Rises = Factor->terms().back().second > 0 ? 1 : -1;
    if (!Factor->asNumber()) {
      if (!Assumed || any_of(Factor->atoms(),
                             [&](AtomId Id) { return loopOf(Id) != None; }))
        return Polynomial::inexact();
      Assumed->push_back(*Factor * Rises);
    }
    P = P +
        *Factor * ((Rises == Sign ? Own.Most : Own.Least) - atom(Own.Counter));
  }
  return P;
}

} // namespace hone::schedule
