#include "scalars/Kernel.h"

#include "Guard.h"
#include "hone/analyses/Directives.h"
#include "scalars/Temporary.h"

using namespace clang;

namespace hone {
namespace {

using namespace reuse;

class RestrictClone : public Surroundings {
public:
  std::optional<Decline> objectionTo(const Reference &,
                                     const Reference &Other) override {
    const Base &Memory = *Other.At.From;
    if (Memory.Kind == Base::Object || isa<ParmVarDecl>(Memory.Variable))
      return std::nullopt;
    return Decline{Reason::IndirectPointer};
  }
  bool canAssumePositive(const Polynomial &) override { return false; }
};

/// Labels let control enter anywhere, and nothing may precede such a pragma.
bool resistsEdits(const Stmt &S) {
  const auto *Block = dyn_cast<CompoundStmt>(&S);
  return isa<LabelStmt>(S) || (Block && Block->hasStoredFPFeatures());
}

} // namespace

KernelScalars replaceScalarsIn(Unit &U, const FunctionDecl &Kernel,
                               ArrayRef<unsigned> Qualified, unsigned Budget,
                               Configuration &Assumed) {
  const Stmt &Whole = *Kernel.getBody();
  // The clone is compiled in every configuration, and its braces must balance.
  if (contains(Whole, resistsEdits) ||
      !U.directives().touching(Whole.getSourceRange()).empty())
    return {};
  Usage Uses(Kernel);
  std::unique_ptr<Body> Code =
      modelBody(U, Uses, U.constants(), Whole, Trust::Nothing);
  for (Reference &Each : Code->References) {
    const auto *Parameter = Each.IsReplaceable
                                ? dyn_cast<ParmVarDecl>(Each.At.From->Variable)
                                : nullptr;
    Each.IsReplaceable =
        Parameter &&
        llvm::is_contained(Qualified, Parameter->getFunctionScopeIndex());
  }

  FileText Text(U, Whole.getBeginLoc());
  Spelling Spelled(U, Text, *Code);
  RestrictClone Around;
  Choice Made = chooseTemporaries(U, *Code, Spelled, Around, Budget);
  if (!Made.Pays)
    return {};
  for (const Atom &Each : Code->Values)
    if (Assumed.Nameable.contains(Each.Named))
      Assumed.Assumptions.push_back(
          {Assumption::Holds, typeTestOf(U, *Each.Named)});
  KernelScalars Result{editsFor(U, *Code, Spelled, Made.Chosen)};
  addBenefit(Made, Result.Benefit);
  return Result;
}

} // namespace hone
