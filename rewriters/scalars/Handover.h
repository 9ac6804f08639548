// The way from a statement that passes a lambda or a functor on to the kernel
// that runs it.

#ifndef HONE_REWRITERS_SCALARS_HANDOVER_H
#define HONE_REWRITERS_SCALARS_HANDOVER_H

#include "hone/analyses/Unit.h"

#include "clang/AST/ExprCXX.h"

namespace hone {

struct Handover {
  const clang::FunctionDecl *Host;
  const clang::Expr *Object; ///< As it is written.
  const clang::CXXMethodDecl *Operator;
  const clang::Expr
      *Statement; ///< Null unless it is a call that passes Object.
};

/// Those of the host's code, by their place. A template has one for each
/// instantiation.
std::map<Place, std::vector<Handover>> handoversIn(const Unit &U);

/// Why a copy of the statement, with another type for its object and a guard in
/// front, might not do the same.
std::optional<Decline> checkHandover(const Unit &U, const Handover &Own);

} // namespace hone

#endif
