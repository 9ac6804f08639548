// A recursion, split into control and work.
//
// Control is the integers and pointer offsets that decide calls and addresses.
// It is held as polynomials over the coordinates of a frame and the values that
// are given on entry. Work is source statements, which are only ever copied.

#ifndef HONE_ANALYSES_RECURSION_SLICE_H
#define HONE_ANALYSES_RECURSION_SLICE_H

#include "hone/analyses/NamedConstants.h"
#include "hone/analyses/recursion/Cycles.h"
#include "hone/analyses/recursion/Symbols.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace hone::recursion {

/// What generated code calls the object of a member function.
constexpr llvm::StringLiteral ObjectName = "hone_this";

/// Memory that is reached in one way throughout the call. A scalar or a record
/// is an array of rank 0.
struct Array {
  std::string Spelling; ///< Valid on entry: `x`, `m->cells`, `v.data()`.
  unsigned Rank = 0;    ///< So many subscripts give an element.
  clang::QualType Element;
  const clang::VarDecl *Root = nullptr;
  /// The record that holds it, or the pointer that is loaded to reach it.
  const Array *Parent = nullptr;
  bool IsPointee = false;  ///< Reached through a pointer or a reference.
  bool IsPrivate = false;  ///< Lies in a parameter that is passed by value.
  bool IsNameable = false; ///< The guard may use Spelling.
  /// Set if it is jagged: all the rows to which the elements of Parent lead.
  /// Offsets count as if rows lay so far apart. Spelling is the first row.
  std::optional<AtomId> RowPitch;

  /// The variable in whose own storage it lies, if that is known.
  const clang::VarDecl *storage() const;
  std::string subscripted(unsigned Times) const;
};

struct Value {
  enum ValueKind {
    Unknown,
    Number,  ///< Amount.
    Address, ///< Amount elements into Memory.
    Copy,    ///< Of the parameter Variable, which never changes.
    Local,   ///< The address of Variable, or of a part of it.
  } Kind = Unknown;
  Polynomial Amount;
  const Array *Memory = nullptr;
  const clang::VarDecl *Variable = nullptr;
  /// For an lvalue: it is a temporary that holds this value.
  bool IsHeld = false;

  bool operator==(const Value &) const = default;
};

/// A reference stands for its address, and null for `this`.
using Bindings = llvm::MapVector<const clang::VarDecl *, Value>;

/// The model computes without limits, so it is right only while these hold.
struct Bound {
  Polynomial Amount;
  IntegerType Type; ///< Must hold Amount.
  Formula When;
  bool IsUndefined = false; ///< If it does not, the program is undefined.
};

struct Access {
  const Array *Memory = nullptr; ///< Null if it may be anywhere.
  std::optional<Polynomial> Offset;
  clang::QualType Type;
  bool Writes = false;
  Formula When; ///< No less than where it happens.
  bool IsCertain = false;
  clang::SourceLocation Where;
};

struct Effects {
  std::vector<Access> Accesses;
  std::vector<Bound> Bounds;
  /// Control values on which what happens depends.
  std::vector<Polynomial> Observed;
  /// Variables of the frame that are not control: those read before they are
  /// set here, and those set.
  llvm::SetVector<const clang::VarDecl *> LiveIn, Assigned;
  std::optional<Message> Opaque;  ///< Code that may do anything.
  std::optional<Message> Ordered; ///< Output, or a call that never returns.
  std::optional<Message> Escape;  ///< A local's address may outlive the code.
  std::set<int> ErrorNumbers;     ///< What it may store in errno.

  bool writes() const {
    return Opaque || llvm::any_of(Accesses, std::mem_fn(&Access::Writes));
  }
  /// Whether only its result shows when and how often it runs.
  bool isPure() const {
    return !writes() && !Ordered && ErrorNumbers.size() < 2;
  }
  void add(const Effects &More);
};

/// A `for` loop whose counter is control.
struct Level {
  AtomId Counter = 0;
  Polynomial First;
  int64_t Step = 1;
  Formula Range; ///< Its values.
  const clang::ForStmt *Source = nullptr;
  const clang::VarDecl *Variable = nullptr;
  unsigned Position = 0; ///< Among the steps around it.
};

/// A piece of the source, with the control values that it names.
struct Step {
  enum StepKind {
    Run,     ///< Code is a statement.
    Declare, ///< Code declares just Variable, or is its initialiser.
    Return,  ///< Code is the frame's result.
    Pass,    ///< Code is the argument for Variable in the next frame.
  } Kind = Run;
  const clang::Stmt *Code = nullptr;
  const clang::VarDecl *Variable = nullptr;
  /// A recursive call in Code, which has been made already.
  const clang::CallExpr *Hole = nullptr;
  Bindings Known;
};

/// Steps that run one after the other, in the same loops.
struct Statement {
  std::vector<Step> Steps;
  std::vector<Level> Loops;
  Formula Inside; ///< For which values of their counters.
  unsigned Position = 0;
  Effects Does;
  /// New values of static counters, as the frames unwind.
  std::vector<std::pair<AtomId, Polynomial>> Updates;

  /// Orders its instances among those of its frame.
  std::vector<Polynomial> timeInFrame() const;
};

struct Call {
  unsigned Function = 0;
  std::vector<Polynomial> Frame;
  const clang::CallExpr *Source = nullptr;
  /// For a table, whose calls have no paths: no less than where it is made.
  Formula When;
  std::vector<Level> Loops;

  /// Whether data is in none of its arguments.
  bool isExact() const {
    return llvm::all_of(Frame, std::mem_fn(&Polynomial::isExact));
  }
};

/// One way through a function.
struct Path {
  unsigned Function = 0;
  Formula When;
  std::vector<Bound> Bounds;
  std::vector<Call> Calls;
  /// The work before each call, and after the last.
  std::vector<std::vector<Statement>> Work{1};
  /// The values of the static counters when it returns.
  std::vector<Polynomial> Statics;
};

/// A static or global variable that the recursion changes.
struct State {
  const clang::VarDecl *Variable = nullptr;
  /// For a counter, its coordinate and its value as frames unwind.
  std::optional<AtomId> Coordinate, Unwound;
};

struct Slice {
  Cycle Calls;
  Symbols Known;
  std::deque<Array> Arrays;
  NamedConstants Constants;
  /// Those that control uses, and whether with today's value only.
  llvm::MapVector<const NamedConstant *, bool> UsedConstants;

  /// Tests that the arrays whose `sizeof` it took for a number still have it.
  std::set<std::string> Sizes;

  std::vector<AtomId> Frame;
  std::vector<Polynomial> Entry; ///< The first frame, in givens.
  /// For each function, the coordinates that it has.
  std::vector<std::vector<AtomId>> Owned;
  std::vector<State> States;
  /// Parameters that change and are data.
  llvm::SetVector<const clang::VarDecl *> Carried;
  std::vector<Path> Paths;

  /// Memory that control reads once, on entry.
  llvm::SetVector<const Array *> Stable;
  /// Memory that every call accesses, so that the guard may too.
  llvm::DenseSet<const Array *> Certain;
  /// The givens that are read from memory.
  std::map<AtomId, const Array *> Loaded;
  /// What all the work does together.
  Effects Everything;
  /// Its statements stand alone, so that they might be reordered.
  bool IsOpen = false;

  /// Whether the guard may read \p Memory, whatever the arguments are.
  bool isReadable(const Array &Memory) const;
};

} // namespace hone::recursion

#endif
