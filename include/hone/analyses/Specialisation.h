// What a compiler may make of a function's arguments where it knows them. A
// version that is compiled apart from its callers would lose that.

#ifndef HONE_ANALYSES_SPECIALISATION_H
#define HONE_ANALYSES_SPECIALISATION_H

#include "hone/analyses/Flattened.h"

namespace hone {

struct KnownArgument {
  const clang::ParmVarDecl *Parameter;
  enum Effect {
    Unrolls, ///< If it is small, as a count, a stride or a flag.
    Speeds,  ///< Whatever its value, as a divisor.
    Rounds,  ///< A maths function would be folded, or replaced.
  } Does;
  /// A call in sight that passes a constant for it, or may hand one on.
  std::optional<Place> Passed;
  /// The function is static and all calls pass that constant, so compilers
  /// hand it on to what the function calls.
  bool IsHandedOn = false;
  /// The function is static and each call passes some constant.
  bool IsAlwaysKnown = false;
  bool Divides = false;
};

/// Whether a compiler may see \p Function's callers, and what they pass.
bool mayBeSpecialised(const Unit &U, const Flattened &Function);

/// A function with processor options of its own, into which \p Function may be
/// inlined. A version would be compiled without them.
const clang::FunctionDecl *
findRetargetedCaller(Unit &U, const clang::FunctionDecl &Function);

/// Empty if no compiler would see the arguments. With \p Vectorises, any known
/// count lets GCC vectorise at -O2.
std::vector<KnownArgument> knownArgumentsOf(Unit &U, const Flattened &Function,
                                            bool Vectorises);

} // namespace hone

#endif
