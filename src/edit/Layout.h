// Lays generated text out in the manner of the file that gets it.

#ifndef HONE_SRC_EDIT_LAYOUT_H
#define HONE_SRC_EDIT_LAYOUT_H

#include "hone/rewriters/Marks.h"

#include "clang/Format/Format.h"

namespace hone {

/// Follows the `.clang-format` that applies to the file, or else its
/// indentation.
class Layout {
public:
  /// Unless the text \p IsShown, it is left unformatted, which saves most of
  /// the time.
  Layout(llvm::StringRef Path, llvm::StringRef Text, bool IsShown = true);

  Edit block(const BlockHeader &Header, const Block &Content) const;

private:
  /// Every line of the result but the first starts with \p Indent.
  std::string format(llvm::StringRef Code, llvm::StringRef Indent) const;
  std::string linesOf(const Piece &Part, llvm::StringRef Outer) const;

  clang::format::FormatStyle Style;
  bool IsShown, HasOwnStyle = false;
  llvm::StringRef LineEnd;
};

llvm::StringRef lineEndOf(llvm::StringRef Text);

} // namespace hone

#endif
