// Source text as tokens, without preprocessing.

#ifndef HONE_ANALYSES_TOKENS_H
#define HONE_ANALYSES_TOKENS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <vector>

namespace hone {

struct RawToken {
  enum TokenKind { Word, Literal, Comment, Punctuation } Kind;
  llvm::StringRef Text;
  unsigned Offset;
  bool InDirective;

  unsigned end() const { return Offset + Text.size(); }
  bool is(llvm::StringRef Spelling) const { return Text == Spelling; }
};

enum class Comments { Keep, Drop };

/// The tokens of \p Text, which they point into.
std::vector<RawToken> tokenise(llvm::StringRef Text, Comments Mode);

/// The index of the bracket that closes the one at \p Open.
std::optional<size_t> closerOf(llvm::ArrayRef<RawToken> Tokens, size_t Open);

/// \p Text without what clang-format may change: white space, line splices, and
/// where comments and strings are broken.
std::string withoutFormatting(llvm::StringRef Text, Comments Mode);

} // namespace hone

#endif
