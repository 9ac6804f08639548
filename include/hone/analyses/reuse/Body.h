// A region's statements and memory references, as the source writes them.
//
// The IR model answers questions about whole loops. An edit of the source needs
// them answered about runs of statements and single expressions, with the
// directives in place, so this model is built from the AST.

#ifndef HONE_ANALYSES_REUSE_BODY_H
#define HONE_ANALYSES_REUSE_BODY_H

#include "hone/analyses/NamedConstants.h"
#include "hone/analyses/Unit.h"
#include "hone/analyses/reuse/Atoms.h"
#include "hone/analyses/reuse/Usage.h"

namespace hone::reuse {

/// What a reference starts from. Different bases may still overlap.
struct Base {
  enum BaseKind {
    Object,  ///< The variable itself.
    Pointee, ///< What it points to. It does not change in the region.
    Referee, ///< What it refers to.
  } Kind;
  const clang::VarDecl *Variable;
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
  std::vector<Polynomial> Facts; ///< Its `if` shows them to be at least 0.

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
  const Usage &Uses;
  const clang::Stmt &Whole;

  std::deque<Node> Nodes; ///< Each before its children.
  std::deque<Base> Bases;
  std::deque<Reference> References; ///< In the order of their evaluation.
  std::vector<Assignment> Assignments;
  Atoms Values;

  /// For a use of a variable, the expression whose value stands in for it.
  llvm::DenseMap<const clang::Expr *, const clang::Expr *> Definitions;
  /// Reads of exposed variables that are taken not to change in the region.
  /// That holds if no store of the region reaches them.
  std::vector<const Reference *> Trusted;
  bool MayWriteAnywhere = false;
  bool UsesFloatingPoint = false;

  auto referencesIn(const Node &First, const Node &Last) const {
    return llvm::make_range(References.begin() + First.FirstReference,
                            References.begin() + Last.EndReference);
  }
  auto referencesIn(const Node &N) const { return referencesIn(N, N); }

  /// Whether \p S may change the value of \p P, or \p P has no one value.
  bool variesIn(const Polynomial &P, const clang::Stmt &S) const;
  bool variesIn(const Address &A, const clang::Stmt &S) const;
  /// \p A as it will be \p Iterations later. \p Loop needs a step().
  Address shifted(Address A, const Counter &Loop, int64_t Iterations);
};

enum class Trust { Nothing, ExposedVariables };

std::unique_ptr<Body> modelBody(const Unit &U, const Usage &Uses,
                                const NamedConstants &Constants,
                                const clang::Stmt &Whole, Trust Given);

/// `'a[i]'`, for a message.
std::string quoted(const Unit &U, const clang::Expr &E);

} // namespace hone::reuse

#endif
