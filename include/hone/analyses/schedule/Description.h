// A loop of the source as an affine nest, and the way back to its text.

#ifndef HONE_ANALYSES_SCHEDULE_DESCRIPTION_H
#define HONE_ANALYSES_SCHEDULE_DESCRIPTION_H

#include "hone/analyses/reuse/Dependences.h"
#include "hone/analyses/schedule/AffineNest.h"

#include "llvm/ADT/SetVector.h"

namespace hone::schedule {

using VariableSet = llvm::SmallSetVector<const clang::VarDecl *, 8>;

/// Those that \p S names.
VariableSet variablesIn(const clang::Stmt &S);

/// A local array with more is too large to have a copy for each iteration of a
/// strip.
constexpr int64_t MaxCells = 32;

struct Description {
  AffineNest Nest;

  struct LoopSource {
    const clang::VarDecl *Variable;
    Polynomial Value; ///< Of the variable.
  };
  std::vector<LoopSource> Loops;

  /// Gives variables values that depend on the counters alone, and on memory
  /// that the nest leaves as it is. So it is no statement, and is repeated
  /// wherever those variables are used.
  struct Definition {
    const reuse::Node *Written;
    std::vector<const clang::VarDecl *> Variables;
    Position At;
    std::set<int> Needs; ///< All that it rests on.
  };
  std::vector<Definition> Definitions;

  struct StatementSource {
    reuse::Span Written;
    bool Continues = false; ///< It is all of a body that has `continue`.
    bool IsMerged =
        false; ///< It is the rest of a block, from a declaration on.
    std::set<int> Needs, Visible;               ///< Definitions.
    std::vector<const reuse::Reference *> Uses; ///< Null for a variable.
  };
  std::vector<StatementSource> Statements;

  struct ArraySource {
    std::string Name;
    const clang::VarDecl *Variable = nullptr; ///< If it has a home.
  };
  std::vector<ArraySource> Arrays;

  struct SetterSource {
    const clang::VarDecl *Variable;
    int Definition = None;
  };
  std::vector<SetterSource> Setters;

  /// Each follows those that it is computed from.
  struct Parameter {
    AtomId Id;
    std::string Spelling; ///< Empty if it is computed.
    bool IsPlain = false; ///< An `int` that nothing in the nest hides.
    int After = None;     ///< The original reads it once this loop is entered.
    model::Term::TermKind Operation = model::Term::Sum;
    std::vector<Polynomial> Operands;
    /// The guard must find these positive, for it to be read.
    std::vector<const Range *> Needs;
    bool IsNeeded = false; ///< The description takes it to be small.
  };
  std::vector<Parameter> Parameters;

  /// What the description takes for granted. The polynomials have products.
  Constraints Premises;
  std::vector<std::string> Tests;
};

/// What can be done to the text.
class Editor {
public:
  virtual ~Editor() = default;

  /// Whether an element of a new array can stand for \p Variable in \p Within.
  virtual bool canRename(const clang::VarDecl &Variable,
                         const clang::Stmt &Within) const = 0;
  /// The text that such an element can replace, or "".
  virtual std::string textOf(const reuse::Reference &Use) const = 0;
  /// Whether in another configuration \p S may use a variable that \p Within
  /// changes, and that it does not use today.
  virtual bool mayNameMore(const clang::Stmt &S,
                           const clang::Stmt &Within) const = 0;
};

/// Whatever in \p Root is no counted loop, and no test of counters, becomes one
/// statement that may make all its accesses. Different bases are taken to lie
/// apart.
OrDecline<Description> describe(reuse::Body &Code, const reuse::Node &Root,
                                const Editor &Text);

} // namespace hone::schedule

#endif
