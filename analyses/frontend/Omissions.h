// The functions that a unit is parsed without, since Clang rejects them.

#ifndef HONE_ANALYSES_FRONTEND_OMISSIONS_H
#define HONE_ANALYSES_FRONTEND_OMISSIONS_H

#include "frontend/ParseLog.h"

#include <map>

namespace hone {

/// Outlives a parse: after an error Clang generates no code, so a unit is
/// parsed again without the bodies that are to blame.
class Omissions {
public:
  bool empty() const { return Omitted.empty(); }

  /// Finds the functions that hold \p Errors, unless one lies elsewhere.
  void suspect(clang::ASTContext &AST, llvm::ArrayRef<Message> Errors);
  /// Omits those from now on. Returns false if none is new.
  bool omitSuspects();
  /// Whether to skip the body of \p Function, which \p Log then has as inactive
  /// code.
  bool skips(const clang::Decl &Function, ParseLog &Log) const;

private:
  struct Body {
    unsigned Begin, End;
    OmittedFunction About;
  };

  std::map<Place, Body> Suspects, Omitted;
};

} // namespace hone

#endif
