#include "scalars/Clone.h"

#include "hone/analyses/Directives.h"
#include "scalars/Temporary.h"

#include "version/Premises.h"

using namespace clang;

namespace hone {
namespace {

using namespace reuse;

class RestrictClone : public Surroundings {
public:
  std::optional<Decline> objectionTo(const Base &, const Base &) override {
    return std::nullopt;
  }
  bool canAssumePositive(const Polynomial &) override { return false; }
};

/// Labels let control enter anywhere, and nothing may precede such a pragma.
bool resistsEdits(const Stmt &S) {
  const auto *Block = dyn_cast<CompoundStmt>(&S);
  return isa<LabelStmt>(S) || (Block && Block->hasStoredFPFeatures());
}

CloneEdits keepElements(Unit &U, Body &Code, const Spelling &Spelled,
                        unsigned Budget) {
  RestrictClone Around;
  Choice Made = chooseTemporaries(U, Code, Spelled, Around, Budget);
  if (!Made.Pays)
    return {};
  CloneEdits Result{editsFor(U, Code, Spelled, Made.Chosen)};
  addBenefit(Made, Result.Benefit);
  Result.Needs = typesOf(Made.Chosen);
  return Result;
}

} // namespace

CloneEdits tuneClone(Unit &U, const Excerpt &Function,
                     ArrayRef<unsigned> Qualified, unsigned Budget,
                     const Configuration &Assumed) {
  const Stmt &Whole = Function.whole();
  // The clone is compiled in every configuration, and its braces must balance.
  if (contains(Whole, resistsEdits) ||
      !U.directives().touching(Whole.getSourceRange()).empty())
    return {};
  Region Model(Function, Trust::Nothing);
  Body Code(Model);
  for (Reference &Each : Code.References) {
    const auto *Parameter =
        Each.IsReplaceable
            ? dyn_cast_or_null<ParmVarDecl>(Each.At.From->Variable)
            : nullptr;
    Each.IsReplaceable =
        Parameter &&
        llvm::is_contained(Qualified, Parameter->getFunctionScopeIndex());
  }

  FileText Text(U, Whole.getBeginLoc());
  Spelling Spelled(U, Text, Code);
  CloneEdits Result = keepElements(U, Code, Spelled, Budget);
  if (Result.Edits.empty())
    return {};
  for (const NamedConstant *Each : constantsIn(Code))
    if (Assumed.Nameable.contains(Each))
      Result.Needs.push_back(typeTestOf(U, *Each));
  return Result;
}

} // namespace hone
