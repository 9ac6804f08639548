// The half of Values that makes atoms and answers questions about them.

#include "memory/Values.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace hone {

Polynomial Values::intern(Atom Made) {
  const void *Identity = Made.Input;
  if (Made.Source)
    Identity = Made.Source;
  auto [Known, IsNew] =
      AtomIndex.try_emplace({Made.Kind,
                             {Made.Operands.begin(), Made.Operands.end()},
                             Made.Type.code(),
                             Made.Op,
                             Identity},
                            Atoms.size());
  if (IsNew) {
    for (const Polynomial &Operand : Made.Operands)
      for (AtomId Id : Operand.atoms())
        if (Atoms[Id].Rank > 0)
          Made.Rank = std::max(Made.Rank, Atoms[Id].Rank + 1);
    Atoms.push_back(std::move(Made));
  }
  return Polynomial::term({Known->second});
}

Polynomial Values::given(const Input &Source, hone_range Possible) {
  bool Varies = Source.Kind == Input::Geometry &&
                StringRef(Source.Spelling).contains("Idx");
  return intern({.Kind = Atom::Given,
                 .Input = Pool.given(Source, Possible),
                 .Rank = Varies,
                 .Always = Possible});
}

Values::Meaning Values::given(const Input &Source, clang::QualType Type) {
  bool Signed = Type->isSignedIntegerOrEnumerationType();
  IntegerType Width{U.ast().getIntWidth(Type), Signed};
  return {given(Source, hone_type(Width.code())), Signed, !Signed};
}

Polynomial Values::wrap(const Polynomial &P, IntegerType Type) {
  if (!P.isExact() || hone_empty(hone_overflow(alwaysOf(P), Type.code())))
    return P;
  if (std::optional<int64_t> Number = P.asNumber(); Number && Type.Bits <= 32)
    return Type.Signed ? SignExtend64(*Number, Type.Bits)
                       : *Number & ((int64_t(1) << Type.Bits) - 1);
  return intern({.Kind = Atom::Wrapped,
                 .Operands = {P},
                 .Type = Type,
                 .Always = hone_type(Type.code())});
}

Polynomial Values::operation(Range::Operation Op,
                             ArrayRef<Polynomial> Operands) {
  if (const auto *Lost =
          find_if_not(Operands, std::mem_fn(&Polynomial::isExact));
      Lost != Operands.end())
    return *Lost;
  hone_range Always = apply(
      Op, map_to_vector(Operands, [&](const auto &P) { return alwaysOf(P); }));
  if (Always.lo_ == Always.hi_)
    return Always.lo_;
  return intern({.Kind = Atom::Operation,
                 .Operands = SmallVector<Polynomial, 2>(Operands),
                 .Op = Op,
                 .Always = Always});
}

Values::Meaning Values::unknown(const Value &V) {
  const auto *I = dyn_cast<Instruction>(&V);
  bool Signed = !I || prefersSigned(*I);
  IntegerType Type{
      V.getType()->isIntegerTy() ? V.getType()->getIntegerBitWidth() : 64,
      Signed};
  Atoms.push_back(
      {.Type = Type, .Source = I, .Rank = 1, .Always = hone_type(Type.code())});
  return {Polynomial::term({AtomId(Atoms.size() - 1)}), Signed, !Signed};
}

AtomId Values::sum(const Polynomial &P) {
  return *intern({.Kind = Atom::Sum,
                  .Operands = {P},
                  .Always = alwaysOf(P),
                  .Name = Names[P]})
              .asAtom();
}

hone_range Values::alwaysOf(const Polynomial &P) const {
  if (!P.isExact())
    return hone_any();
  hone_range Total = hone_signed(0);
  for (const auto &[Factors, Coefficient] : P.terms()) {
    hone_range Term = hone_signed(Coefficient);
    for (AtomId Id : Factors)
      Term = hone_mul(Term, Atoms[Id].Always);
    Total = hone_add(Total, Term);
  }
  return Total;
}

Polynomial Values::varying(const Polynomial &P) const {
  return P.where([&](const Monomial &Factors) {
    return any_of(Factors, [&](AtomId Id) { return Atoms[Id].Rank > 0; });
  });
}

bool Values::mentions(const Polynomial &P,
                      function_ref<bool(AtomId)> Test) const {
  std::vector<AtomId> Pending = P.atoms();
  DenseSet<AtomId> Seen;
  while (!Pending.empty()) {
    AtomId Id = Pending.back();
    Pending.pop_back();
    if (!Seen.insert(Id).second)
      continue;
    if (Test(Id))
      return true;
    for (const Polynomial &Operand : Atoms[Id].Operands)
      append_range(Pending, Operand.atoms());
  }
  return false;
}

} // namespace hone
