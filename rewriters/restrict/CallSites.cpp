#include "restrict/CallSites.h"

using namespace clang;

namespace hone {
namespace {

NamedMemory memoryOf(const Buffer &Memory) {
  return {Memory.Parameter    ? NamedMemory::Parameter
          : Memory.IsVariable ? NamedMemory::Global
                              : NamedMemory::Loaded,
          Memory.Name};
}

const VarDecl *variableOf(const Expr &E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E.IgnoreParenCasts());
  return Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
}

bool takesAddressOf(const Stmt *S, const VarDecl &Variable) {
  const auto *Unary = dyn_cast_or_null<UnaryOperator>(S);
  return (Unary && Unary->getOpcode() == UO_AddrOf &&
          variableOf(*Unary->getSubExpr()) == &Variable) ||
         (S && llvm::any_of(S->children(), [&](const Stmt *Child) {
            return takesAddressOf(Child, Variable);
          }));
}

} // namespace

std::optional<Decline> separateUnbounded(Unit &U, Callers &Known,
                                         const FunctionDecl &Function,
                                         Footprint &Accessed) {
  Place Where = U.placeOf(Function.getLocation());
  for (Buffer &Each : Accessed.Buffers) {
    if (!Each.Unbounded || U.side() == Side::Device)
      continue;
    for (const Buffer &Other : Accessed.Buffers)
      if (&Other != &Each && (Each.Written || Other.Written) &&
          !Known.program().areAlwaysApart(Where, memoryOf(Each),
                                          memoryOf(Other)))
        return Decline{
            Reason::UnboundedAccess, Each.Unbounded->Where,
            Each.Unbounded->Text +
                ", and the calls do not show that it lies apart from '" +
                Other.Name + "'"};
    Each.IsApart = true;
  }
  return std::nullopt;
}

std::vector<Separation> separationsOf(const Footprint &Accessed) {
  std::vector<Separation> Pairs;
  for (const Buffer &A : Accessed.Buffers)
    for (const Buffer &B : Accessed.Buffers) {
      if (&A >= &B || !A.Parameter || !B.Parameter ||
          (!A.Written && !B.Written))
        continue;
      // An estimate will do, since it decides only whether a clone would pay.
      hone_int Shared = INT32_MAX;
      for (auto [First, Second] :
           llvm::zip(A.Offsets->Samples, B.Offsets->Samples))
        Shared = std::min(Shared, std::min(First.hi_, Second.hi_) / 2 -
                                      std::max(First.lo_, Second.lo_) / 2);
      if (Shared > 0)
        Pairs.push_back({A.Name, B.Name, 2 * Shared});
    }
  return Pairs;
}

void objectToOverlap(Program &Linked, Candidate &Planned, bool IsKernel) {
  for (const Separation &Each : Planned.Planned->Separations)
    if (std::optional<Meeting> Met = Linked.alwaysMeet(
            Planned.Where, Each.First, Each.Second, /*CountsUnseen=*/!IsKernel);
        Met && Met->Distance <= Each.Slack) {
      Planned.Planned->NoBenefit = {Reason::AlwaysOverlaps, Met->Call,
                                    "every call passes one array as '" +
                                        Each.First + "' and '" + Each.Second +
                                        "'"};
      return;
    }
}

bool passesOwnBuffers(const Launch &Call) {
  llvm::SmallPtrSet<const VarDecl *, 8> Seen;
  return Call.Caller &&
         llvm::all_of(Call.Calls.front()->arguments(), [&](const Expr *Each) {
           const VarDecl *Variable = variableOf(*Each);
           return !Each->getType()->isPointerType() ||
                  (Variable && Seen.insert(Variable).second &&
                   takesAddressOf(Call.Caller->getBody(), *Variable));
         });
}

} // namespace hone
