// How to write the parts of a Body again somewhere else.

#ifndef HONE_REWRITERS_REGION_SPELLING_H
#define HONE_REWRITERS_REGION_SPELLING_H

#include "hone/analyses/reuse/Dependences.h"
#include "region/Expansions.h"

namespace hone::reuse {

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

  /// Whether a macro may turn \p Part into a string, or a part of a name.
  bool isPastedByMacro(Extent Part) const;

  const FileText &Text;
  Expansions Expanded; ///< The extents of references are in this.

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
  bool isInOneOf(llvm::ArrayRef<clang::SourceRange> Calls, Extent Part) const;
  bool isDeclaredTwice(llvm::StringRef Name, Span Statements) const;

  Unit &U;
  const Body &Code;
  std::vector<clang::SourceRange> QuotingCalls, PastingCalls;
  llvm::DenseMap<const Reference *, Extent> Extents;
};

} // namespace hone::reuse

#endif
