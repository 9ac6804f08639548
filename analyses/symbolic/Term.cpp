#include "hone/analyses/Term.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace hone::model {

/// The limits of CUDA's launch geometry.
static hone_range possibleValuesOf(StringRef Geometry) {
  hone_int Size =
      Geometry.starts_with("threadIdx") || Geometry.starts_with("blockDim")
          ? 1024
      : Geometry.ends_with("x") ? INT32_MAX
                                : UINT16_MAX;
  return Geometry.contains("Idx") ? hone_span(0, Size - 1) : hone_span(1, Size);
}

std::optional<Range::Operation> Term::bound() const {
  static constexpr Range::Operation Functions[] = {
      Range::Wrap,  Range::Div,        Range::Rem, Range::Min, Range::Max,
      Range::Power, Range::ShiftRight, Range::And, Range::Or};
  static_assert(std::size(Functions) == Pure - Wrap);
  return Kind >= Wrap && Kind < Pure ? std::optional(Functions[Kind - Wrap])
                                     : std::nullopt;
}

hone_range Terms::alwaysOf(const Term &Made) const {
  hone_range OfType = Made.Type.Bits ? hone_type(Made.Type.code()) : hone_any();
  switch (Made.Kind) {
  case Term::Geometry:
    return possibleValuesOf(Made.Name);
  case Term::Address:
    return hone_type(64);
  case Term::Counter:
    return Made.Goes.Direction > 0
               ? hone_at_least(OfType, alwaysOf(Made.Operands[0]))
           : Made.Goes.Direction < 0
               ? hone_at_most(OfType, alwaysOf(Made.Operands[0]))
               : OfType;
  case Term::Choice: {
    hone_range Any = hone_none();
    for (size_t I = 0; I < Made.Guards.size(); ++I)
      Any = hone_either(Any, alwaysOf(Made.Operands[I]));
    return Any;
  }
  case Term::Sum:
    return alwaysOf(Made.Operands[0]);
  default:
    if (!Made.bound() || Made.Kind == Term::Wrap)
      return OfType;
    return apply(*Made.bound(),
                 map_to_vector(Made.Operands, [&](const Polynomial &Each) {
                   return alwaysOf(Each);
                 }));
  }
}

hone_range Terms::alwaysOf(const Polynomial &P) const {
  if (!P.isExact())
    return hone_any();
  hone_range Total = hone_signed(0);
  for (const auto &[Factors, Coefficient] : P.terms()) {
    hone_range Product = hone_signed(Coefficient);
    for (AtomId Id : Factors)
      Product = hone_mul(Product, Always[Id]);
    Total = hone_add(Total, Product);
  }
  return Total;
}

Polynomial Terms::add(Term Made) {
  Always.push_back(alwaysOf(Made));
  All.push_back(std::move(Made));
  return Polynomial::term({AtomId(All.size() - 1)});
}

Polynomial Terms::intern(Term Made) {
  if (!all_of(Made.Operands, std::mem_fn(&Polynomial::isExact)))
    return Polynomial::inexact();
  if (Made.Kind == Term::Wrap) {
    const Polynomial &P = Made.Operands[0];
    if (hone_empty(hone_overflow(alwaysOf(P), Made.Type.code())))
      return P;
    if (std::optional<int64_t> Number = P.asNumber();
        Number && Made.Type.Bits <= 32)
      return Made.Type.Signed ? SignExtend64(*Number, Made.Type.Bits)
                              : *Number & ((int64_t(1) << Made.Type.Bits) - 1);
    // Only the bounds of a wide type are out of an interval's reach.
    if (P.asAtom() && All[*P.asAtom()].Type == Made.Type)
      return P;
  } else if (Made.bound()) {
    if (hone_range Only = alwaysOf(Made); Only.lo_ == Only.hi_)
      return Only.lo_;
  }
  // Such as the difference of two pointers, over the size of an element.
  if (Made.Kind == Term::Quotient && Made.Operands[1].asNumber() > 0)
    if (Polynomial Times = quotient(Made.Operands[0], Made.Operands[1]);
        Times * Made.Operands[1] == Made.Operands[0])
      return Times;
  auto [Known, IsNew] = Index.try_emplace(
      {Made.Kind, Made.Operands, Made.Type.code(),
       Made.Kind == Term::Steady ? None : Made.Number,
       Made.Kind == Term::Geometry ? Made.Name : Made.Operation},
      All.size());
  return IsNew ? add(std::move(Made)) : Polynomial::term({Known->second});
}

bool Terms::mentions(const Polynomial &P,
                     function_ref<bool(AtomId)> Test) const {
  std::vector<AtomId> Pending = P.atoms();
  SmallDenseSet<AtomId, 16> Seen;
  while (!Pending.empty()) {
    AtomId Id = Pending.back();
    Pending.pop_back();
    if (!Seen.insert(Id).second)
      continue;
    if (Test(Id))
      return true;
    for (const Polynomial &Operand : All[Id].Operands)
      append_range(Pending, Operand.atoms());
  }
  return false;
}

Polynomial Terms::replace(const Polynomial &P, AtomId Old,
                          const Polynomial &New) {
  std::map<AtomId, Polynomial> Done{{Old, New}};
  std::function<Polynomial(AtomId)> Replaced = [&](AtomId Id) {
    if (auto Known = Done.find(Id); Known != Done.end())
      return Known->second;
    Polynomial Result = Polynomial::term({Id});
    // Operands come before their term.
    if (Id < Old || All[Id].Operands.empty())
      return Result;
    Term Changed = All[Id];
    for (Polynomial &Each : Changed.Operands)
      Each = Each.substitute(Replaced);
    if (Changed.Operands != All[Id].Operands)
      Result = Changed.Kind == Term::Counter || Changed.Kind == Term::Choice
                   ? Polynomial::inexact()
                   : intern(std::move(Changed));
    return Done[Id] = Result;
  };
  return P.substitute(Replaced);
}

/// Addresses are 64 bits wide themselves, and no object spans 2^63 bytes.
Polynomial Terms::withoutWideWraps(const Polynomial &P) const {
  Polynomial Bare = P.substitute([&](AtomId Id) {
    return All[Id].Kind == Term::Wrap && All[Id].Type.Bits >= 64
               ? withoutWideWraps(All[Id].Operands[0])
               : Polynomial::term({Id});
  });
  // A multiplier like 2^48 is meant to wrap.
  return Bare.isExact() && all_of(make_second_range(Bare.terms()),
                                  [](int64_t Each) { return isInt<32>(Each); })
             ? Bare
             : P;
}

} // namespace hone::model
