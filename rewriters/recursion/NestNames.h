// Chooses the names in a nest, so that copied statements need no edits.
//
// A statement finds each control variable that it names as a parameter of the
// nest, as a loop's counter, or as a constant in a block around it. A parameter
// whose name is needed for one of the others is renamed.

#ifndef HONE_REWRITERS_RECURSION_NESTNAMES_H
#define HONE_REWRITERS_RECURSION_NESTNAMES_H

#include "recursion/Source.h"

namespace hone::recursion {

class NestNames {
public:
  explicit NestNames(Source &Written);

  /// Whether \p Variable's name means \p Bound without a declaration.
  bool isAtHand(const clang::VarDecl &Variable, const Value &Bound);
  /// The data variables that \p Work needs and that no step declares.
  llvm::SetVector<const clang::VarDecl *>
  scratchOf(const Statement &Work) const;

  std::string nameOf(AtomId Id);
  /// \p Text, which is valid on entry, for use in the nest.
  std::string use(llvm::StringRef Text);
  std::string renamed(llvm::StringRef Text) const;
  /// Has \p Name mean something else than a parameter.
  void shadow(const std::string &Name);

  std::set<std::string> Used; ///< Parameters, by their old names.
  std::string Prologue;       ///< Declares the values that are loaded once.
  std::set<const clang::FunctionDecl *> Owners; ///< Of the copied statements.

private:
  void survey(llvm::ArrayRef<Node> Nodes);
  void survey(const Statement &Work);
  void nameCounters(llvm::ArrayRef<Node> Nodes,
                    const std::set<std::string> &Outer);
  bool canCountAs(const Node &Loop, llvm::StringRef Name) const;
  bool isUnchanged(const clang::VarDecl &Variable, const Value &Bound) const;

  Source &Written;
  const Slice &Code;
  std::map<AtomId, std::string> Atoms;
  std::map<std::string, std::string> Renamed, Stand;
  std::set<std::string> Shadowed;
  /// What statements name from outside their function.
  std::map<std::string, clang::SourceLocation> Foreign;
};

void forEachStatement(llvm::ArrayRef<Node> Nodes,
                      llvm::function_ref<void(const Statement &)> Visit);
/// Visits what is copied of \p Part, which leaves out its recursive call.
void forEachCopied(const Step &Part,
                   llvm::function_ref<void(const clang::Stmt &)> Visit);

} // namespace hone::recursion

#endif
