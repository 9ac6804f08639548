// Where statements and expressions stand in their file.

#ifndef HONE_REWRITERS_TEXT_FILETEXT_H
#define HONE_REWRITERS_TEXT_FILETEXT_H

#include "hone/analyses/reuse/Body.h"
#include "text/Gaps.h"

namespace hone::reuse {

/// Offsets in the file.
struct Extent {
  unsigned Begin, End;

  auto operator<=>(const Extent &) const = default;
};

/// One file's text. Whatever a macro writes only in part has no place in it.
class FileText {
public:
  FileText(const Unit &U, clang::SourceLocation Inside);

  llvm::StringRef operator[](Extent Part) const {
    return Text.slice(Part.Begin, Part.End);
  }
  llvm::StringRef all() const { return Text; }
  const GapFinder &gaps() const { return Gaps; }
  clang::SourceLocation locationOf(unsigned Offset) const;
  /// Of the token, or of the macro that yields it.
  std::optional<unsigned> offsetOf(clang::SourceLocation Loc) const;

  std::optional<Extent> extentOf(clang::SourceRange Tokens) const;
  std::optional<unsigned> beginOf(const clang::Stmt &S) const;
  /// The offset of the last token of \p S, which may be its `;`.
  std::optional<unsigned> lastTokenOf(const clang::Stmt &S) const;
  /// For text after the token at \p Last, indented like the one at \p Begin.
  Gap gapAfter(unsigned Begin, unsigned Last) const;
  /// The tokens of the directive \p S without its statement.
  clang::SourceRange rangeOfDirective(const clang::Stmt &S) const;
  /// The lines of `#pragma omp` that start in \p Part, with their line ends.
  std::vector<Extent> openMPIn(Extent Part) const;
  /// The `#` of the first such line right above \p Offset, or else \p Offset.
  unsigned startOfOpenMP(unsigned Offset) const;
  /// Whether \p Token is one of \p Parent's own, or ends a statement.
  bool introduces(const clang::Stmt &Parent, const RawToken &Token) const;
  /// The token after which the statement \p N starts.
  std::optional<unsigned> tokenBefore(const Node &N) const;
  /// The token after which the first statement of \p Block starts.
  std::optional<unsigned> openerOf(const Node &Block) const;

private:
  std::optional<unsigned> endingAt(clang::SourceLocation Token) const;
  std::optional<unsigned> lastTokenOfDirective(const clang::Stmt &S) const;

  const Unit &U;
  clang::FileID File;
  llvm::StringRef Text;
  GapFinder Gaps;
};

} // namespace hone::reuse

#endif
