#include "hone/rewriters/Vetoes.h"

#include "hone/analyses/Constructs.h"

#include "clang/Basic/Module.h"

using namespace clang;

namespace hone {

/// To GCC `_Float32` is another type than `float`, and to Clang the same.
static std::optional<Place> findChoiceByFloatType(const Unit &U) {
  std::optional<Place> Choice;
  for (const FunctionDecl *Each : U.ast().getLangOpts().CPlusPlus
                                      ? ArrayRef<FunctionDecl *>()
                                      : U.functions())
    forEachIn(*Each->getBody(), [&](const Stmt &S) {
      if (isa<GenericSelectionExpr, TypeTraitExpr>(S))
        Choice = U.placeOf(S.getBeginLoc());
    });
  auto NamesOne = [&](FileID File) {
    return llvm::any_of(U.tokensOf(File), [](const RawToken &Each) {
      return Each.Text.starts_with("_Float32") ||
             Each.Text.starts_with("_Float64");
    });
  };
  return Choice && llvm::any_of(U.userFiles(), NamesOne) ? Choice
                                                         : std::nullopt;
}

void applyVetoes(const Unit &U, Proposals &Found) {
  std::optional<Decline> Veto;
  // Nothing may be included within a module, and GCC loses the helpers'
  // templates if a header of one has them.
  if (const Module *Own = U.ast().getCurrentNamedModule())
    Veto = {Reason::UnsupportedDeclaration, U.placeOf(Own->DefinitionLoc),
            "it is compiled as part of a C++ module"};
  else if (std::optional<Place> Choice = findChoiceByFloatType(U))
    Veto = {Reason::RejectedCode, *Choice,
            "GCC and Clang may choose differently here, by a _FloatN type"};
  for (Candidate &Each : Found.Candidates)
    if (Veto && Each.Planned) {
      Each.Planned.reset();
      Each.Declined = Veto;
    }
}

} // namespace hone
