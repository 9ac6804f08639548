// The format of generated text, which is found and removed without parsing.
// docs/generated-code.md describes it; users' files depend on it.

#ifndef HONE_REWRITERS_MARKS_H
#define HONE_REWRITERS_MARKS_H

#include "hone/analyses/Tokens.h"
#include "hone/rewriters/Plan.h"

#include <set>

namespace hone {

constexpr llvm::StringLiteral LaunchMarker = "/*hone*/ ";
/// Followed by the launch's chevrons, if they had blanks in them.
constexpr llvm::StringLiteral SpacedLaunchMarker = "/*hone ";
/// The block's launcher serves other units, and a block that declares it.
constexpr llvm::StringLiteral ExportedOption = "--exported",
                              DeclarationOption = "--declaration";
constexpr llvm::StringLiteral LaunchApi = "cudaLaunchKernel";
constexpr llvm::StringLiteral LauncherSuffix = "_launch";
constexpr llvm::StringLiteral PragmaMacro = "HONE_PRAGMA";
/// In place of a rewrite's name, for the block that provides the helpers.
constexpr llvm::StringLiteral HelpersBlock = "helpers";

struct BlockHeader {
  std::string Rewrite, Name, Entry, Fingerprint;
  std::vector<std::string> Options;
};

struct Mark {
  /// Only format 1 has dispatches.
  enum MarkKind { Block, Launch, Pragma, Dispatch } Kind = Block;
  BlockHeader Header; ///< A launch or dispatch has no fingerprint, a pragma its
                      ///< block's.
  std::string Body;   ///< Of a block.
  bool Edited = false;
  bool IsOutdated = false; ///< It has format 1.
  unsigned FileOffset = 0; ///< Of the marker, in the text as it is.
  std::vector<Edit> Redo;  ///< Puts the mark back into the original.

  unsigned offset() const { return Redo.front().Offset; }
  bool has(llvm::StringRef Option) const {
    return llvm::is_contained(Header.Options, Option);
  }
  /// Whether it only leads to a block.
  bool isSite() const {
    return Kind == Launch || Kind == Dispatch ||
           (Kind == Block && has(DeclarationOption));
  }
};

/// A file, split into what its author wrote and what hone did.
struct MarkedText {
  std::string Original;
  std::vector<Mark> Marks;
  /// Markers that hone cannot interpret, by their offsets in the text as it is.
  /// If there are any, the other members are unreliable.
  std::vector<std::pair<unsigned, std::string>> Errors;

  /// Where the byte at \p Offset of Original is in the text as it is.
  unsigned fileOffsetOf(unsigned Offset) const;
};

/// A quick test that spares most files the lexer.
bool mayHaveMarks(llvm::StringRef Text);
MarkedText readMarks(llvm::StringRef Text);

/// The edit that inserts laid-out text. \p LineEnd is the file's. Unless the
/// block \p IsTight, a blank line sets it off.
Edit markBlock(const BlockHeader &Header, llvm::StringRef Body, const Gap &At,
               llvm::StringRef LineEnd, bool IsTight = false);
/// The two edits that turn `#pragma X`, which is \p Directive of \p Text, into
/// `HONE_PRAGMA(X)`.
std::vector<Edit> respellPragma(llvm::StringRef Text,
                                llvm::ArrayRef<RawToken> Directive);

/// \p Text with `<< <` and `>> >` as Clang needs them. No offset changes.
std::string withJoinedChevrons(std::string Text);
/// The edits of a launch, which were made for that text, for the original.
std::vector<Edit> fitToChevrons(std::vector<Edit> Launch,
                                llvm::StringRef Original);

/// A short digest, stable across versions and machines.
std::string digestOf(llvm::StringRef Text);
std::string fingerprintOf(const std::set<std::string> &Sources,
                          const Plan &Planned);

} // namespace hone

#endif
