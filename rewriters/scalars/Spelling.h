// Where the parts of a Body stand in their file, and how to write them again
// somewhere else.

#ifndef HONE_REWRITERS_SCALARS_SPELLING_H
#define HONE_REWRITERS_SCALARS_SPELLING_H

#include "Gaps.h"
#include "hone/analyses/reuse/Dependences.h"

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

class Spelling {
public:
  Spelling(Unit &U, const FileText &Text, const Body &Code);

  /// The text that a variable's name can replace, with no effect but on the
  /// references that have this same extent.
  std::optional<Extent> extentOf(const Reference &Use) const;
  /// Whether the assignment that writes \p Use is a whole statement that starts
  /// with it.
  bool leadsStatement(const Reference &Use) const;

  /// An expression that means \p Use in front of \p Statements and after them.
  /// With \p Loop, it means \p Use in that loop's first iteration, or
  /// that many \p Later.
  std::optional<std::string> moved(const Reference &Use, Span Statements,
                                   const Node *Loop = nullptr,
                                   int64_t Later = 0) const;
  /// Whether \p Loop will be entered, as an expression in front of it.
  std::optional<std::string> entryTestOf(const Node &Loop) const;
  /// The unqualified type of \p Use in any configuration. \p Element spells it.
  std::optional<std::string> typeOf(const Reference &Use,
                                    llvm::StringRef Element) const;

  const FileText &Text;

private:
  struct Destination {
    Span Statements;
    const Node *Loop = nullptr;
    int64_t Later = 0;
  };
  std::optional<std::string> moved(const clang::Expr &E,
                                   const Destination &To) const;
  std::optional<std::string> asOperand(const clang::Expr &Value,
                                       const clang::VarDecl &Variable,
                                       const Destination &To) const;
  std::optional<std::string> nameOf(clang::TypeLoc Type) const;
  bool mayUseLocals(llvm::StringRef Spelled, Span Statements) const;
  bool isQuotedByMacro(Extent Part) const;
  bool isDeclaredTwice(llvm::StringRef Name, Span Statements) const;

  Unit &U;
  const Body &Code;
  llvm::DenseMap<const Reference *, Extent> Extents;
};

} // namespace hone::reuse

#endif
