// Makes an edit to the author's text select the original, where the fast code
// is a copy. The text stands in a macro's argument, which the preprocessor
// turns into a string for the guard to compare. runtime/switches.h has the
// macros.

#ifndef HONE_REWRITERS_VERSION_WATCH_H
#define HONE_REWRITERS_VERSION_WATCH_H

#include "text/FileText.h"
#include "version/Frames.h"

namespace hone {

/// What `#` makes of \p Part of a file, as far as this parse compiled it.
std::string stringOf(const Unit &U, const reuse::FileText &File,
                     reuse::Extent Part);

/// \p Text as a string literal.
std::string literalOf(llvm::StringRef Text);

/// Adds to \p Result the edits that respell each `#pragma` of \p Part, which
/// cannot stand in an argument. Declines if \p Part cannot be one.
std::optional<Decline> prepareArgument(Unit &U, const reuse::FileText &File,
                                       reuse::Extent Part, Plan &Result);

/// The lines of `#define HONE_PROVED(text_)`, with \p Text as a string between
/// \p Before and \p After.
Piece definitionOfProved(const llvm::Twine &Before, llvm::StringRef Text,
                         llvm::StringRef After);

/// The halves of a frame around a function's body.
struct WatchedBody {
  Block Opening, Closing;
  std::string Witness; ///< The function that says whether it is unedited.
};

/// \p Dispatch is where the word HONE_DISPATCH will stand, if anywhere. A
/// transient version gets a frame of braces and no witness.
OrDecline<WatchedBody> watchBody(const Draft &D,
                                 const clang::FunctionDecl &Function,
                                 llvm::StringRef Suffix,
                                 std::optional<unsigned> Dispatch = {});

/// The same for the head and the body of a functor's `operator()`. The guard
/// puts \p Scope in front of a member's name.
OrDecline<WatchedBody> watchOperator(const Draft &D,
                                     const clang::FunctionDecl &Operator,
                                     const std::string &Scope);

} // namespace hone

#endif
