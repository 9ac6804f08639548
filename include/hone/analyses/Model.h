// What a unit's functions do to memory, as plain values that outlive its AST.
//
// A function is a list of steps, each under an exact condition; a loop is a
// step with a list of its own. Numbers are polynomials over the function's
// terms. Nothing here depends on another function, so one parse is enough.

#ifndef HONE_ANALYSES_MODEL_H
#define HONE_ANALYSES_MODEL_H

#include "hone/analyses/Term.h"
#include "hone/analyses/Traits.h"

#include <set>

namespace hone::model {

/// The first condition of a function is Always. An And whose right side is that
/// one comes from an assertion, which another build may lack.
struct Condition {
  enum ConditionKind { Always, NotNegative, Zero, Not, And, Or } Kind = Always;
  Polynomial Value;
  int Left = None, Right = None;

  Polynomial Compared; ///< The left side, as the source has it.
};

/// What an address is an offset from.
struct Base {
  enum BaseKind {
    Unknown,
    Null,
    Global,     ///< Number is among the unit's globals.
    Local,      ///< On the stack. If it is a parameter, Number says which.
    Parameter,  ///< Number says which.
    Allocation, ///< Fresh from the heap.
    Result,     ///< Of the call Number.
    Loaded,     ///< By the access Number.
    Merged,     ///< Somewhere in one of Candidates.
  } Kind = Unknown;
  int Number = None;
  int Loop = None; ///< The innermost one in which it is declared or computed.
  std::vector<int> Candidates;
  Polynomial Lead; ///< In an excerpt, the bytes from the candidate's start.
  std::string Name;
  uint64_t Size = 0;       ///< Of a variable, if it is known.
  bool IsCopyable = false; ///< A variable that a clause can make private.
  bool IsRestrict = false;
  /// Loaded from a std::vector, which shares its elements with nothing.
  bool IsOwned = false;
  /// The start of such elements.
  bool IsStart = false;
  bool IsResult = false; ///< A parameter for the place of the result.
};

/// Stride * Index bytes.
struct Subscript {
  Polynomial Stride, Index;
  std::optional<Polynomial> Extent; ///< If a declared dimension bounds Index.

  auto operator<=>(const Subscript &) const = default;
};

struct Address {
  int Base = None;
  std::vector<Subscript> Subscripts;
  Polynomial Offset; ///< Further bytes.

  /// Adds pointer arithmetic, which frees it from the dimensions it crosses.
  void advance(const Subscript &By);
  Polynomial bytes() const;
  /// The least and the greatest that those may be, if they are numbers.
  std::optional<std::pair<int64_t, int64_t>> offsets() const;

  auto operator<=>(const Address &) const = default;
};

struct Access {
  Address At;
  /// In bytes. Without one it may touch any part of the object, or none.
  std::optional<Polynomial> Size;
  bool Reads = false, Writes = false;
  bool IsShared = false; ///< Volatile or atomic.
  bool IsAtomic = false;
  bool MaySignal = false;  ///< It could serve as a lock or a flag.
  bool IsAnswered = false; ///< It is atomic, and its result is used.
  /// Through Variable, which is a restrict pointer.
  bool IsRestrict = false;
  /// See mayBeOneType(). "" overlaps any.
  std::string Type;
  Address Stored;          ///< The pointer that it writes, if any.
  int CopiedFrom = None;   ///< The access that reads what it writes.
  bool MovesBytes = false; ///< Which may be those of a pointer.

  int Loop = None;
  Place Where;
  std::string Location;
  int Variable = None; ///< With which this function's source spells it.
  std::string Callee;  ///< If it was inlined.
  /// Whether such a callee names the global that it accesses.
  bool IsCallees = false;

  /// From the first byte that it may touch to the end, if those are numbers.
  std::optional<std::pair<int64_t, int64_t>> span() const;
};

struct Call {
  struct Argument {
    Address Pointer;
    Polynomial Value;  ///< Right modulo 2^Bits.
    unsigned Bits = 0; ///< 0 if it is no integer.
  };
  std::string Symbol; ///< Empty for a call through a pointer.
  std::string Name;
  std::vector<Argument> Arguments;
  Place Where;
  bool IsCaught = false; ///< So it may be cut short.
  enum CalleeKind {
    Named,
    Replaceable, ///< Defined, but weak or variadic.
    Directed,    ///< Defined, but a directive says how it runs.
    InLibrary,   ///< Name is the library's function that leads to it.
    Indirect,
    Assembly,
  } Callee = Named;
};

struct Event {
  enum EventKind {
    InputOutput,
    Leaves,
    Synchronises,
    Barrier, ///< It synchronises the threads of one block.
    SetsErrno,
    PerThread, ///< It uses something of which each thread has its own.
    Library,   ///< It counts only if the program defines Symbol after all.
  } Kind = Leaves;
  std::string Name;
  Place Where;
  std::string Symbol;
};

struct Step {
  enum StepKind { Access, Call, Event, Loop } Kind = Access;
  int Number = None;
  int Guard = 0; ///< When it runs, given that the iteration or call does.
  /// In an excerpt, the offset of the call that makes it, if one does.
  int Site = None;
  bool IsFinal = false; ///< In an excerpt: no `return` follows it.
  int Block = None;     ///< In an excerpt, its basic block.
};

/// Where something runs.
struct Position {
  int Loop = None;
  int Guard = 0;

  auto operator<=>(const Position &) const = default;
};

/// What an expression of the source comes to, or where a statement starts.
struct Anchor {
  int Number = None; ///< Among the unit's.
  Position At;
  Polynomial Value;  ///< For a pointer or a float, its identity.
  Address Target;    ///< Of a pointer or a reference.
  int Access = None; ///< The load that gives it.
  bool IsFinal = false;
};

/// A variable in a register that outlives an iteration and is written in it.
struct Scalar {
  int Variable = None;
  bool IsExposed = false, IsLiveAfter = false, IsAlwaysWritten = false;
  bool IsAlwaysRead = false;      ///< At Read.
  std::optional<Polynomial> Step; ///< What every iteration adds.
  int64_t Unit = 1;               ///< The bytes that a pointer's step counts.
  Place Write, Read;
};

/// A variable that a loop's text uses only in updates with one operator.
struct Update {
  int Variable = None;
  Reduction As;
  uint64_t SectionSize = 0; ///< In bytes, for a parameter declared as an array.
  bool IsReference = false;
  /// Why a reduction would change more than rounding, or "".
  std::string Hazard;
};

constexpr llvm::StringLiteral RepeatedStart =
    "under OpenMP each thread evaluates its first value or its range, so that "
    "must be computed before it";

struct Loop {
  int Parent = None;
  std::vector<Step> Steps;
  int Continues = 0; ///< The condition under which another iteration starts.
  bool TestsFirst = true;
  std::vector<Scalar> Scalars;

  bool HasOneExit = false;
  double Cost = 0; ///< In an excerpt, about the instructions of one iteration.

  /// What its text alone shows. A loop made of `goto` has no place.
  LoopTraits Source;
  int Counter = None;  ///< A variable, if the loop has OpenMP's canonical form.
  std::string Refusal; ///< Why OpenMP does not take it, if so.
  std::vector<std::string> Caveats; ///< What a directive assumes.
  std::vector<int> InHeader; ///< The variables that it names outside its body.
  /// The steps of its parent that compute its first value or its range.
  std::vector<Step> Start;
  std::vector<Update> Updates;
};

struct Variable {
  std::string Name; ///< Empty if the compiler made it up.
  int Loop = None;  ///< The innermost one that declares it.
};

struct Function {
  std::string Symbol, Name;
  Place Where;
  bool IsInternal = false, IsReplaceable = false;
  unsigned NumParameters = 0;
  std::vector<std::string> Parameters; ///< Their names.
  bool IsOpaque = false;               ///< Then the rest is empty.

  std::vector<Variable> Variables;
  std::vector<Term> Terms;
  std::vector<Condition> Conditions{1};
  std::vector<Base> Bases;
  std::vector<Access> Accesses;
  std::vector<Call> Calls;
  std::vector<Event> Events;
  std::vector<Loop> Loops;
  std::vector<Step> Steps;

  /// The names of variables that do not stand for one value wherever they may
  /// be written.
  std::set<std::string> Unsteady;
  std::vector<std::string> Inlined; ///< Symbols.
  std::vector<Address> Returned;
  std::vector<int> Escaping; ///< Bases that go where the model cannot follow.
  /// Bases whose address is compared with another's, which tells a copy apart.
  std::vector<int> Compared;
  /// Variables whose address is kept in another, and the loop that does so.
  std::vector<std::pair<int, int>> Captures;

  /// The conditions, none of them a conjunction, that make up \p Guard.
  llvm::SmallVector<int> conjunctsOf(int Guard) const;

  /// Only an excerpt has these.
  std::vector<Anchor> Anchors;
  std::vector<std::pair<Polynomial, std::string>> Names; ///< Of variables.
  /// The launch's indices that a kernel reads, and whether anything else tells
  /// its threads apart.
  std::set<std::string> Geometry;
  bool ThreadsDiffer = false;
};

constexpr llvm::StringLiteral Errno = "errno";

struct Global {
  std::string Symbol, Name;
  bool IsInternal = false, IsDefined = false, IsConstant = false;
  bool HoldsAddresses = false; ///< From its initialiser.
  bool Escapes = false;        ///< To an initialiser or to library code.
};

} // namespace hone::model

namespace hone {

struct UnitModel {
  std::vector<model::Function> Functions;
  std::vector<model::Global> Globals;
  /// Functions that may be called other than by the calls of a model.
  std::vector<std::string> Published;
  /// The words of text that only another configuration compiles.
  std::set<std::string> Mentioned;
  /// Loops for which there is no code.
  std::vector<LoopTraits> Skipped;
  bool ReadsErrno = false, UsesFloatEnvironment = false, IsDevice = false;
};

/// Makes thread-local, in \p U's IR, the variables of which each thread has its
/// own once the unit is built with OpenMP.
void markThreadPrivate(Unit &U);

/// \p U must have IR.
UnitModel modelOf(Unit &U);

/// Forgets what \p Function does, so it may do anything with what it names.
void makeOpaque(UnitModel &Model, model::Function &Function);

} // namespace hone

#endif
