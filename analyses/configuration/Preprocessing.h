// Turns the macros and conditionals that shaped a function into assumptions.

#ifndef HONE_ANALYSES_CONFIGURATION_PREPROCESSING_H
#define HONE_ANALYSES_CONFIGURATION_PREPROCESSING_H

#include "configuration/Dependencies.h"
#include "hone/analyses/Configuration.h"
#include "hone/analyses/Directives.h"

namespace hone {

inline void assume(Configuration &Into, Assumption Added) {
  if (!llvm::is_contained(Into.Assumptions, Added))
    Into.Assumptions.push_back(std::move(Added));
}

class Preprocessing {
public:
  Preprocessing(Unit &U, clang::SourceLocation Anchor, Configuration &Result);

  /// Whether another -D could change \p Macro and leave the guard in place. A
  /// macro that the program defines outright changes only by an edit, which
  /// the fingerprint sees.
  bool isConfigurable(llvm::StringRef Macro) const;

  /// Whether \p Macro expands at the anchor as at \p Use, in any configuration.
  bool meansTheSameAtAnchor(llvm::StringRef Macro,
                            clang::SourceLocation Use) const;

  std::optional<Decline> pin(const Dependencies &Used);

private:
  void pinText(const clang::Decl *D, clang::SourceRange Text, bool Symbolic);
  void pinIgnoredDirectives(llvm::ArrayRef<std::string> Words);
  void pinRivals(const Dependencies &Used);
  void pinMacro(const MacroUse &Use, const Dependencies &Used, bool Symbolic,
                bool InRecord);
  void pinDefinition(const MacroUse &Use);
  void pinAssert(const MacroUse &Use);
  void pinUndefined(llvm::StringRef Name, clang::SourceLocation Use);
  void pinConditional(const Conditional &Group, bool Symbolic);
  void requireOnePass(llvm::ArrayRef<std::string> Names,
                      clang::SourceLocation At);
  void refuse(clang::SourceLocation At, const llvm::Twine &Text);
  std::vector<BranchRef> choosing(clang::SourceLocation Loc) const;
  const clang::MacroInfo *definitionAt(llvm::StringRef Macro,
                                       clang::SourceLocation Loc) const;
  llvm::StringRef textOf(clang::SourceRange Tokens) const;

  Unit &U;
  const Directives &Index;
  clang::SourceLocation Anchor;
  std::vector<BranchRef> AroundAnchor;
  Configuration &Result;
  std::optional<Decline> Refusal;
};

} // namespace hone

#endif
