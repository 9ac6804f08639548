// What a function's callers pass it, for rewrites. Unlike the facts of
// `analyze` these also hold when the program is rebuilt with other -D values.

#ifndef HONE_ANALYSES_CALLERS_H
#define HONE_ANALYSES_CALLERS_H

#include "hone/analyses/Program.h"

namespace hone {

/// The model of \p U, without whatever another configuration could change.
UnitModel portableModelOf(Unit &U);
/// Opens, in all of \p Units, what the unseen text of any of them names.
void openMentioned(llvm::MutableArrayRef<UnitModel> Units);

class Callers {
public:
  /// \p Whole holds every caller, if it is given. Otherwise only \p U is known.
  /// What \p IsTransient code rests on is looked at again in each build.
  Callers(Unit &U, Program *Whole, bool IsTransient)
      : U(U), Whole(Whole), IsTransient(IsTransient) {}

  /// Whether all calls of \p Function could be in sight. This is cheap.
  bool mayAllBeKnown(const clang::FunctionDecl &Function) const;
  /// Whether a proof may rest on them. Code that is committed would outlive a
  /// new call, so there the user must have asked for it.
  bool mayBeReliedOn(const clang::FunctionDecl &Function) const {
    return (Whole || IsTransient) && mayAllBeKnown(Function);
  }

  Program &program();

private:
  Unit &U;
  Program *Whole;
  bool IsTransient;
  std::vector<UnitModel> Own;
  std::optional<Program> Linked;
};

} // namespace hone

#endif
