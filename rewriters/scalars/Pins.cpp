// GCC fuses `y[i] += a * b` while the loop stores the sum. Without that store
// its vectoriser may take the product away, which an empty asm statement stops.
//
// The original must be sure to keep its store: the compiler cannot save it, and
// no caller in sight could show that the arrays are apart. Some tunings avoid
// chains of FMAs, and then the original may be unfused too. The guard tries a
// chain to find that out. On x86 such tunings are the rule, so there the
// version would seldom run.

#include "scalars/Pins.h"

#include "clang/Basic/TargetInfo.h"

using namespace clang;

namespace hone::reuse {

static bool fusesAsGCC(Unit &U, const FunctionDecl &Function) {
  const ClangCommand &Command = U.command();
  return U.ast().getTargetInfo().getTriple().isAArch64() &&
         Command.Maths.VectoriserFuses && hasFMA(U, Function) &&
         Command.Host.Level == FloatFreedom::FusesWithFMA;
}

/// The statement `element += term;` or `-=` of which \p Use is the element.
static const CompoundAssignOperator *sumAt(const Reference &Use,
                                           const ASTContext &AST) {
  const auto *Sum = dyn_cast_or_null<CompoundAssignOperator>(Use.Update);
  if (!Sum || Sum != Use.In->Core || Sum->getRHS()->HasSideEffects(AST) ||
      !llvm::is_contained({BO_AddAssign, BO_SubAssign}, Sum->getOpcode()) ||
      Sum->getBeginLoc().isMacroID() || Sum->getEndLoc().isMacroID())
    return nullptr;
  return Sum->getType()->isRealFloatingType() ? Sum : nullptr;
}

void pinRunningSums(const RegionPlanner &Planner, ArrayRef<Temporary> Chosen,
                    Version &Fast) {
  Unit &U = Planner.U;
  Rounding &Rounds = Fast.Rounds;
  if (Planner.Whole.Kind != Construct::Nest || Rounds.MayBeInlined ||
      Rounds.Fusion != Rounding::Accumulated ||
      !fusesAsGCC(U, *std::get<1>(Fast.Original)->Function))
    return;
  std::vector<Place> Loose = Rounds.RunningSums;
  std::vector<Edit> Pins;
  for (const Temporary &Each : Chosen)
    for (const Reference *Use : Each.Saved.Stores) {
      const CompoundAssignOperator *Sum = sumAt(*Use, U.ast());
      std::optional<Extent> Text =
          Sum ? Planner.Text.extentOf(Sum->getSourceRange()) : std::nullopt;
      auto Name = llvm::find_if(Fast.Changes, [&](const Edit &Change) {
        return Text && Change.Offset == Text->Begin && Change.Length > 0;
      });
      if (Each.Kind != Temporary::Delayed || Name == Fast.Changes.end() ||
          !isValidAsciiIdentifier(Name->Text))
        continue;
      Pins.push_back({Text->End, 0, ", HONE_PIN(" + Name->Text + ")"});
      llvm::erase_if(Loose, [&](const Place &At) {
        return At.File == Planner.About.Where.File &&
               Text->Begin <= At.Offset && At.Offset < Text->End;
      });
    }
  if (!Loose.empty())
    return;
  llvm::append_range(Fast.Changes, Pins);
  Rounds.Fusion = Rounding::Direct;
  Fast.RoundsAlike.emplace_back("HONE_FUSES_CHAINS_ALIKE");
}

} // namespace hone::reuse
