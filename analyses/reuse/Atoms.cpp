#include "hone/analyses/reuse/Atoms.h"

namespace hone::reuse {

static bool holds(IntegerType Wide, IntegerType Narrow) {
  return Wide.Signed == Narrow.Signed ? Wide.Bits >= Narrow.Bits
                                      : Wide.Signed && Wide.Bits > Narrow.Bits;
}

Polynomial Atoms::intern(Atom Made) {
  constexpr unsigned MaxSize = 64;
  Made.Size = 1;
  for (const Polynomial &Each : Made.Operands)
    for (AtomId Id : Each.atoms())
      Made.Size += All[Id].Size;
  if (Made.Size > MaxSize ||
      !llvm::all_of(Made.Operands, std::mem_fn(&Polynomial::isExact)))
    return Polynomial::inexact();
  if (Made.Op == Range::Wrap) {
    const Polynomial &Inner = Made.Operands.front();
    std::optional<int64_t> Number = Inner.asNumber();
    std::optional<AtomId> Single = Inner.asAtom();
    if ((Number &&
         hone_empty(hone_overflow(hone_signed(*Number), Made.Type))) ||
        (Single && holds(Made.type(), All[*Single].type())))
      return Inner;
  }
  auto [Known, IsNew] = Index.try_emplace(Made, All.size());
  if (IsNew)
    All.push_back(Made);
  return Polynomial::term({Known->second});
}

Polynomial Atoms::wrap(const Polynomial &P, IntegerType Type) {
  return intern({.Kind = Atom::Formula,
                 .Op = Range::Wrap,
                 .Operands = {P},
                 .Type = Type.code()});
}

bool Atoms::anyIn(const Polynomial &P,
                  llvm::function_ref<bool(const Atom &)> Test) const {
  return llvm::any_of(P.atoms(), [&](AtomId Id) {
    return Test(All[Id]) ||
           llvm::any_of(All[Id].Operands, [&](const Polynomial &Each) {
             return anyIn(Each, Test);
           });
  });
}

Polynomial Atoms::replace(const Polynomial &P, AtomId Old,
                          const Polynomial &New) {
  return P.substitute([&](AtomId Id) {
    if (Id == Old)
      return New;
    if (All[Id].Operands.empty())
      return Polynomial::term({Id});
    Atom Changed = All[Id];
    for (Polynomial &Each : Changed.Operands)
      Each = replace(Each, Old, New);
    return intern(Changed);
  });
}

} // namespace hone::reuse
