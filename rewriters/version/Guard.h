// Writes the code that tests premises on entry.

#ifndef HONE_REWRITERS_VERSION_GUARD_H
#define HONE_REWRITERS_VERSION_GUARD_H

#include "text/FunctionText.h"
#include "version/Premises.h"

namespace hone {

/// A variable of the function that a generated one takes as a parameter.
struct PassedVariable {
  std::string Declaration, Name;
};

struct Guard {
  std::string Definition;
  std::string Call; ///< Inside the function, or for a kernel its launcher.
  std::vector<unsigned> Parameters; ///< Those of the function that it takes.
};

/// A function that holds if all the premises of some case do.
Guard guardFunction(Unit &U, const FunctionText &Function, llvm::StringRef Name,
                    llvm::ArrayRef<Premises> Cases,
                    llvm::ArrayRef<PassedVariable> Statics);

/// A function with \p Body that takes what it reads of \p Function's variables.
/// \p Launch names a hone_launch that it may read too.
Guard predicateOn(Unit &U, const FunctionText &Function,
                  const llvm::Twine &Head, llvm::StringRef Name,
                  std::string Body, llvm::ArrayRef<PassedVariable> Statics = {},
                  const std::string &Launch = "");

/// Statements that set \p Flag if \p First and then all the premises of some
/// case hold. They run \p Leave where the original would not read what they
/// need.
std::string guardStatements(Unit &U, llvm::ArrayRef<Premises> Cases,
                            const std::string &Flag, const std::string &First,
                            const std::string &Leave);

/// About how many instructions the tests take.
double costOf(const Premises &Needs);

/// The `#if` test for the directives among \p Assumed, or "".
std::string directivesOf(const Configuration &Assumed);

/// What the compiler tests of \p Needs, as one condition; or "".
std::string buildTestsOf(const Unit &U, const Premises &Needs);

} // namespace hone

#endif
