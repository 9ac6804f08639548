// What can be copied from a nest's text, and what can be changed in the copy.

#ifndef HONE_REWRITERS_LOOPS_NESTEDITOR_H
#define HONE_REWRITERS_LOOPS_NESTEDITOR_H

#include "hone/analyses/schedule/Description.h"
#include "region/Spelling.h"

namespace hone {

class NestEditor final : public schedule::Editor {
public:
  using Extent = reuse::Extent;

  NestEditor(Unit &U, const reuse::FileText &Text, const reuse::Body &Code)
      : U(U), Text(Text), Code(Code), Spelled(U, Text, Code) {}

  bool canRename(const clang::VarDecl &Variable,
                 const clang::Stmt &Within) const override;
  std::string textOf(const reuse::Reference &Use) const override;
  bool mayNameMore(const clang::Stmt &S,
                   const clang::Stmt &Within) const override;

  std::optional<Decline> findObstacleIn(const reuse::Node &Loop) const;
  /// Whether \p Directive may take more loops in another configuration.
  bool mayBindMore(const reuse::Node &Directive) const;
  /// Whether \p Statements stand on their own, in any configuration.
  bool canCopy(llvm::ArrayRef<const reuse::Node *> Statements) const;
  Extent extentOf(const reuse::Node &First, const reuse::Node &Last) const;
  std::string indentAt(unsigned Offset) const;
  /// One step of indentation, as the body of \p Loop has it.
  std::string levelIn(const reuse::Node &Loop) const;
  /// \p Part with those of \p Edits that lie in it, and without its
  /// indentation. Of edits that overlap, the first counts.
  std::string linesOf(Extent Part, llvm::ArrayRef<Edit> Edits) const;

  /// These give a type that holds anywhere in the nest, or "".
  std::string typeOf(const reuse::Reference &Use) const;
  std::string typeOf(const clang::VarDecl &Variable,
                     const clang::Stmt &Within) const;
  /// The brackets of an array that is declared in the nest.
  std::string dimensionOf(const clang::VarDecl &Array) const;

  /// Puts the cell of \p Array at \p Subscripts in place of \p Variable.
  void rename(const clang::VarDecl &Variable, const clang::Stmt &In,
              llvm::StringRef Array, llvm::StringRef Subscripts,
              std::vector<Edit> &Edits) const;

  Unit &U;
  const reuse::FileText &Text;
  const reuse::Body &Code;
  reuse::Spelling Spelled;

private:
  bool mayDeclareElsewhere(const reuse::Node &N) const;
  std::string plain(llvm::StringRef Blanks) const;

  /// Then tabs become spaces, since lines move by less than a tab.
  bool MixesBlanks = Text.all().contains("\n  ");
};

} // namespace hone

#endif
