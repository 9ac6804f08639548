// The text that a version puts around each kind of original.

#ifndef HONE_REWRITERS_VERSION_FRAMES_H
#define HONE_REWRITERS_VERSION_FRAMES_H

#include "version/Version.h"

namespace hone {

/// A version on its way to becoming Result.
struct Draft {
  VersionWriter &Writer;
  Version &Fast;
  Candidate &About;
  Plan &Result;

  std::string name(llvm::StringRef Suffix) const {
    return Writer.nameFor(About, About.Name + Suffix);
  }
  void assume(const Assumption &Added) const {
    for (Premises &Case : Fast.Needs)
      Case.assume(Added);
  }
  void fingerprint(Plan &Finished) const;
};

std::optional<Decline> frameFunction(const Draft &D, const FunctionText &Text);
std::optional<Decline> frameKernel(const Draft &D, const FunctionText &Text);
std::optional<Decline> frameRegion(const Draft &D,
                                   const reuse::RegionText &Text);

/// Whether the text of \p Function must be copied even if it stays the same.
bool needsCopy(const clang::FunctionDecl &Function);

/// The `#if` test for the builds that can compile what is generated for
/// \p Function, apart from HONE_ON; or "".
std::string languageOf(Unit &U, const clang::FunctionDecl &Function);

} // namespace hone

#endif
