#include "hone/analyses/Skeleton.h"

#include "hone/analyses/Anchors.h"
#include "hone/analyses/Constructs.h"
#include "hone/analyses/Launches.h"

#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace hone {

static Skeleton::Part partFor(const Unit &U, SourceRange Text,
                              Skeleton::Part Around) {
  CharSourceRange Written = U.sources().getExpansionRange(Text);
  Around.Begin = U.placeOf(Written.getBegin()).Offset;
  Around.End = U.placeOf(Written.getEnd()).Offset;
  return Around;
}

static void addParts(const Unit &U, const Stmt &S, Skeleton::Part Around,
                     Skeleton &Into) {
  std::optional<Construct> Region = constructOf(S);
  if (isLoop(S) ||
      (Region && Region->Body && Region->Kind != Construct::Data)) {
    Around.Depth += isLoop(S);
    Around.IsOnDevice |= Region && Region->isOffload();
    const Stmt *Last = &S;
    while (std::optional<Construct> Inner = constructOf(*Last)) {
      if (!Inner->Body)
        break;
      Last = Inner->Body;
    }
    Around = partFor(U, {S.getBeginLoc(), Last->getEndLoc()}, Around);
    // A macro's `do ... while (0)` is no loop to speak of.
    if (isa<DoStmt>(S) && S.getBeginLoc().isMacroID())
      --Around.Depth;
    else if (U.placeOf(U.sources().getExpansionLoc(S.getBeginLoc())).File ==
             Into.Where.File)
      Into.Parts.push_back(Around);
  }
  if (const auto *Call = dyn_cast<CallExpr>(&S))
    if (const FunctionDecl *Callee = Call->getDirectCallee();
        Callee && U.isUserCode(Callee->getLocation()))
      Into.Calls.push_back(
          {Callee->getNameAsString(), Around.Depth,
           Callee->isDefined() ||
               llvm::is_contained(U.command().Arguments, "-flto")});
  for (const Stmt *Child : childrenOf(S))
    addParts(U, *Child, Around, Into);
}

std::vector<Skeleton> skeletonsOf(const Unit &U) {
  std::map<std::pair<Place, std::string>, Skeleton> All;
  for (const FunctionDecl *Each : U.functions()) {
    if (!Each->getBody() || Each->isImplicit() ||
        (isLambdaCallOperator(Each) && Each->getParentFunctionOrMethod()))
      continue;
    const FunctionDecl *Pattern = Each->getTemplateInstantiationPattern();
    const FunctionDecl &Text = Pattern && Pattern->getBody() ? *Pattern : *Each;
    Skeleton Own{Text.getNameAsString(),
                 U.placeOf(U.sources().getExpansionLoc(Text.getLocation()))};
    Own.Whole = partFor(U, Text.getSourceRange(),
                        {.IsOnDevice = Each->hasAttr<CUDAGlobalAttr>() ||
                                       (Each->hasAttr<CUDADeviceAttr>() &&
                                        !Each->hasAttr<CUDAHostAttr>())});
    Own.Body = partFor(U, Text.getBody()->getSourceRange(), {}).Begin;
    addParts(U, *Each->getBody(), Own.Whole, Own);
    // An instantiation knows more of its callees than the template does.
    if (Skeleton &Known = All[{Own.Where, Own.Name}];
        Known.Name.empty() || Known.Calls.size() < Own.Calls.size())
      Known = std::move(Own);
  }
  std::vector<Skeleton> Result;
  for (Skeleton &Each : llvm::make_second_range(All))
    Result.push_back(std::move(Each));
  return Result;
}

} // namespace hone
