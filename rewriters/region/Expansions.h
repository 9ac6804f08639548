// Lets a copy change what a macro such as a stencil writes, by writing that use
// of the macro out. The guard tests that the definition is still the same.

#ifndef HONE_REWRITERS_REGION_EXPANSIONS_H
#define HONE_REWRITERS_REGION_EXPANSIONS_H

#include "text/FileText.h"

namespace hone::reuse {

/// The file's text, and after its end that of some uses, expanded once.
class Expansions {
public:
  Expansions(Unit &U, const FileText &File)
      : U(U), File(File), Text(File.all()) {}

  llvm::StringRef operator[](Extent Part) const {
    return llvm::StringRef(Text).slice(Part.Begin, Part.End);
  }
  /// Expands the use that writes \p Tokens, unless it holds one of \p Edited.
  void addUseOf(clang::SourceRange Tokens, llvm::ArrayRef<Extent> Edited);
  /// Prefers a place in an expansion.
  std::optional<Extent> extentOf(clang::SourceRange Tokens) const;
  /// As edits to the file alone.
  std::vector<Edit>
  editsFor(const std::map<Extent, std::string> &Changes) const;

private:
  struct Expansion {
    Extent Use, Result;
    std::vector<Extent> Arguments; ///< In the file.
    /// By the token of the definition: its place, and its argument or -1.
    std::map<clang::SourceLocation, std::pair<unsigned, int>> Tokens;
  };

  std::optional<unsigned> offsetOf(clang::SourceLocation Token) const;

  Unit &U;
  const FileText &File;
  std::string Text;
  std::map<clang::SourceLocation, Expansion> Uses; ///< By the macro's name.
};

} // namespace hone::reuse

#endif
