// Finds places for new text that leave the author's lines and comments whole.

#ifndef HONE_REWRITERS_TEXT_GAPS_H
#define HONE_REWRITERS_TEXT_GAPS_H

#include "hone/analyses/Tokens.h"
#include "hone/rewriters/Plan.h"

namespace hone {

class GapFinder {
public:
  /// \p Tokens include the comments.
  GapFinder(llvm::StringRef Text, llvm::ArrayRef<RawToken> Tokens)
      : Text(Text), Tokens(Tokens) {}

  /// Above the declaration that starts at \p Begin, and above its comment.
  Gap before(unsigned Begin) const;
  /// Below the declaration from \p Begin whose last token is at \p Last.
  Gap after(unsigned Begin, unsigned Last) const;
  /// In front of the body at \p Brace, of the function that is named at \p
  /// Name.
  Gap beforeBody(unsigned Name, unsigned Brace) const;
  Gap belowIncludes() const;

  /// The tokens that start before \p Offset.
  llvm::ArrayRef<RawToken> tokensBefore(unsigned Offset) const;
  llvm::ArrayRef<RawToken> tokensFrom(unsigned Offset) const {
    return Tokens.drop_front(tokensBefore(Offset).size());
  }
  unsigned lineBreaksBetween(unsigned From, unsigned To) const {
    return Text.slice(From, To).count('\n');
  }

private:
  Gap afterToken(size_t Index, std::string Indent) const;
  std::string indentAt(unsigned Offset) const;

  llvm::StringRef Text;
  llvm::ArrayRef<RawToken> Tokens;
};

} // namespace hone

#endif
