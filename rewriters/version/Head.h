// Makes a change to a function's parameters select the original, where a
// version took their order or their defaults for granted. A macro of the
// function's name turns its head into a prototype, a test, and the same head:
//
//   static int f(int n, int k);
//   HONE_HEAD(f_parameters, "int n, int k", "int n, int k") int f(int n, int k)
//
// A new result type then conflicts with the prototype, and stops the build.

#ifndef HONE_REWRITERS_VERSION_HEAD_H
#define HONE_REWRITERS_VERSION_HEAD_H

#include "version/Frames.h"

namespace hone {

struct WatchedHead {
  Piece Before, After; ///< In front of the function, and after its brace.
  /// The function that says whether it is unedited. With `hone_` in front, that
  /// is a constant for the code below.
  std::string Witness;
};

/// The definition gets \p Attribute.
OrDecline<WatchedHead> watchHead(const Draft &D, const FunctionText &Text,
                                 llvm::StringRef Attribute);

/// \p Text without its comments and line breaks.
std::string oneLineOf(llvm::StringRef Text);

} // namespace hone

#endif
