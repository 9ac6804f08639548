// Whether a loop's iterations may run in any order, as plain values.
// docs/analyze.md defines each trait.

#ifndef HONE_ANALYSES_TRAITS_H
#define HONE_ANALYSES_TRAITS_H

#include "hone/analyses/AliasTree.h"

namespace hone {

struct Reduction {
  std::string Name;
  std::string Operator; ///< One of + * min max & | ^ && ||
  bool ReordersFloats = false;
  std::string Section; ///< What a clause adds to Name, like `[0:5]`.

  bool operator==(const Reduction &) const = default;
};

struct Induction {
  std::string Name;
  std::optional<int64_t> Step; ///< If it is a number; elements for a pointer.

  bool operator==(const Induction &) const = default;
};

struct Dependence {
  struct Access {
    Place Where;
    std::string Location; ///< Like `a[]`, as the function at Where spells it.
    std::string Callee;   ///< That function, if it is not the loop's.
  };

  std::string Name; ///< A variable.
  enum DependenceKind { Flow, Anti, Output } Kind = Flow;
  std::optional<int64_t> Distance; ///< The least, in iterations.
  bool Certain = false;
  Access Earlier, Later;
  /// Set if the accesses meet only where Name overlaps this other variable.
  std::string Alias;
};

/// What keeps a loop serial, other than a dependence.
struct Obstacle {
  /// early-exit, trip-count, io, synchronisation, reduction, unknown-call or
  /// unknown.
  std::string Code;
  Place Where;
  std::string Text;
};

/// Something that a guard could test before a loop.
struct Proviso {
  enum ProvisoKind {
    Apart,  ///< What the loop touches of Name and of Other.
    Rows,   ///< Those of Name, from each other.
    Differ, ///< The subscripts that it reads from Name.
    Holds,  ///< Name is a comparison, like `ld >= n`.
  } Kind = Apart;
  std::string Name, Other;

  bool operator==(const Proviso &) const = default;
};

struct LoopTraits {
  Place Where; ///< Of its keyword, or of the use of the macro that holds it.
  unsigned Ordinal = 0; ///< Among the loops of one macro.
  std::string Function;
  unsigned Depth = 0; ///< How many loops of its function lie around it.
  bool AccessesArrays = false, Calls = false;

  std::vector<std::string> Private, FirstPrivate, LastPrivate;
  /// Those of Private and FirstPrivate that a callee names.
  std::vector<std::string> ThreadPrivate;
  std::vector<Reduction> Reductions;
  std::vector<Induction> Inductions;
  std::vector<Dependence> Dependences;
  std::vector<Obstacle> Obstacles;

  /// For a parallel loop that OpenMP takes as it is: `#pragma omp ...`.
  std::string Directive;
  /// Sentences on what the verdict assumes or the directive needs.
  std::vector<std::string> Notes;

  /// A serial loop that has any is parallel where they all hold, and then takes
  /// ConditionalDirective, unless that is empty.
  std::vector<Proviso> Provisos;
  std::string ConditionalDirective;

  bool isParallel() const { return Dependences.empty() && Obstacles.empty(); }
};

struct FunctionTraits {
  std::string Name;
  Place Where;
  AliasNode Aliases;
};

/// A cycle of the call graph, as it is entered at the function Name.
struct RecursionTraits {
  std::string Name;
  Place Where;
  std::vector<std::string> Cycle, Helpers;
  /// What decides calls and addresses: counters, and pointers that move.
  std::vector<std::string> Control;

  /// Either these three, or Declined.
  std::string Family;             ///< chain, cover or table.
  std::vector<std::string> Model; ///< Lines of loops around source statements.
  std::vector<std::string> Guard; ///< What the proof asks of the entry.
  std::optional<Decline> Declined;
};

/// Each list is ordered by place.
struct Analysis {
  std::vector<LoopTraits> Loops;
  std::vector<FunctionTraits> Functions;
  std::vector<RecursionTraits> Recursions;
};

} // namespace hone

#endif
