// A region's statements and memory references, as the source writes them.
//
// An edit needs answers about runs of statements and single expressions, with
// the directives in place. So this follows the text, and takes every number,
// every pointer and all that calls do from the region's model.

#ifndef HONE_ANALYSES_REUSE_BODY_H
#define HONE_ANALYSES_REUSE_BODY_H

#include "hone/analyses/NamedConstants.h"
#include "hone/analyses/Region.h"
#include "hone/analyses/Unit.h"
#include "hone/analyses/Usage.h"

namespace hone::reuse {

/// What a reference starts from. Different bases may still overlap.
struct Base {
  enum BaseKind {
    Object,  ///< The variable itself.
    Pointee, ///< What it points to. It does not change in the region.
    Referee, ///< What it refers to.
  } Kind;
  const clang::VarDecl *Variable; ///< Null for a pointer like `s->y`.
  int Model = model::None;        ///< Its buffer, unless it is in registers.
  std::string Name;
  bool IsLocal = false;   ///< Declared in the region.
  bool IsPrivate = false; ///< A clause or its storage gives it other copies.
};

/// A member, or else a subscript.
struct Step {
  const clang::FieldDecl *Member = nullptr;
  Polynomial Index;

  auto operator<=>(const Step &) const = default;
};

struct Address {
  const Base *From = nullptr; ///< Null if it could be anywhere.
  std::vector<Step> Path;
  /// Whether Path leads all the way, and each subscript is in it, whole.
  bool IsExact = true;

  auto operator<=>(const Address &) const = default;
};

struct Node;

struct Reference {
  const clang::Expr *Written;
  Address At;
  bool Reads = false, Writes = false;
  const clang::Expr *Update = nullptr; ///< The operator that writes it.
  bool IsConditional = false;          ///< Within its statement or loop header.
  bool IsReplaceable = false;          ///< A variable of its type would do.
  const Node *In = nullptr;
  const Node *Repeater = nullptr; ///< The innermost loop that repeats it.
};

/// The counter of a `for` loop whose body leaves it alone. No polynomial here
/// depends on anything that the loop changes.
struct Counter {
  const clang::VarDecl *Variable;
  AtomId Id;
  const clang::Expr *First;
  const clang::BinaryOperator *Test = nullptr;
  const clang::Expr *Bound = nullptr; ///< The other side of Test.
  /// Test's operator with the counter on the left, and `<` or `>` for `!=`.
  clang::BinaryOperatorKind Approach = clang::BO_NE;
  /// These two are set only if the counter cannot wrap around.
  std::optional<Polynomial> Start, Stride;
  std::optional<Polynomial> Least, Most; ///< In the body.
  std::optional<Polynomial> Lead;        ///< If positive, the body runs.
  bool AlwaysRuns = false;               ///< Whatever the bound is.

  std::optional<int64_t> step() const {
    return Stride ? Stride->asNumber() : std::nullopt;
  }
};

/// A statement. The children of all but a block are blocks.
struct Node {
  enum NodeKind { Simple, Block, Loop, If, Switch, Directive } Kind;
  const clang::Stmt *Whole; ///< With attributes and a sequential directive.
  const clang::Stmt *Core;  ///< Without them.
  Node *Parent = nullptr;
  const Node *Enclosing = nullptr; ///< The innermost loop around it.
  std::vector<Node *> Children;
  /// Its references, those of its children included.
  size_t FirstReference = 0, EndReference = 0;

  /// The first thing in it that may access any memory, or let others do so.
  std::optional<Decline> Fence;
  bool HoldsParallelLoop = false; ///< That is a fence too.
  bool JumpsOut = false;          ///< By break, continue or return.

  // For a block:
  bool IsBraced = false;
  bool TakesStatements = true;

  // For a loop:
  std::optional<Counter> Counts;
  std::optional<Construct> Binder; ///< The directive that binds it.
  bool IsBrokenOff = false, IsContinued = false;

  bool isWithin(const Node &Other) const {
    return this == &Other || (Parent && Parent->isWithin(Other));
  }
  bool isSequential() const {
    return !Binder || Binder->Schedule == Construct::Sequential;
  }
};

/// An assignment to a variable that is no Base.
struct Assignment {
  const clang::VarDecl *Variable;
  const Node *In;
  bool Accumulates, IsConditional;
};

struct Body {
  explicit Body(Region &Model);

  Region &Model;
  const Usage &Uses = Model.Code.Code.Uses;
  const clang::Stmt &Whole = Model.Code.Code.whole();

  std::deque<Node> Nodes; ///< Each before its children.
  std::deque<Base> Bases;
  std::deque<Reference> References; ///< In the order of their evaluation.
  std::vector<Assignment> Assignments;
  model::Terms &Values = Model.Code.Terms;

  /// For a use of a variable, the expression whose value stands in for it.
  llvm::DenseMap<const clang::Expr *, const clang::Expr *> Definitions;

  /// A directive at which threads outside the region may change any memory.
  std::optional<Decline> Synchronises;
  bool UsesFloatingPoint = false;

  auto referencesIn(const Node &First, const Node &Last) const {
    return llvm::make_range(References.begin() + First.FirstReference,
                            References.begin() + Last.EndReference);
  }
  auto referencesIn(const Node &N) const { return referencesIn(N, N); }

  /// The base for the model's, which must be fixed.
  const Base &baseFor(int Number);
  /// The model's loop for \p Loop, or None.
  int loopOf(const clang::Stmt &Loop) const;
  /// Whether a loop in \p S may change the value of \p P.
  bool variesIn(const Polynomial &P, const clang::Stmt &S) const;
  bool variesIn(const Address &A, const clang::Stmt &S) const;
  /// \p A as it will be \p Iterations later. \p Loop needs a step().
  Address shifted(Address A, const Counter &Loop, int64_t Iterations);

  /// The variables of which a clause makes copies.
  llvm::SmallPtrSet<const clang::VarDecl *, 4> Privatised;

private:
  llvm::ArrayRef<int> loopsIn(const clang::Stmt &S) const;

  mutable std::map<const clang::Stmt *, std::vector<int>> Loops;
};

/// `'a[i]'`, for a message.
std::string quoted(const Unit &U, const clang::Expr &E);

} // namespace hone::reuse

#endif
