// A loop nest as sets of statement instances, and a better order for them.
//
// Nothing here knows the source. Every polynomial is affine in the counters and
// in parameters, which keep their values throughout the nest.

#ifndef HONE_ANALYSES_SCHEDULE_AFFINENEST_H
#define HONE_ANALYSES_SCHEDULE_AFFINENEST_H

#include "hone/analyses/Polynomial.h"

#include "llvm/ADT/ArrayRef.h"

#include <map>
#include <set>
#include <variant>

namespace hone::schedule {

constexpr int None = -1;

/// The code that is generated may take every parameter to be smaller than this,
/// so that it can compute in `int`.
constexpr int64_t ParameterLimit = 1 << 27;

/// None of these is negative.
using Constraints = std::vector<Polynomial>;
/// One of these holds.
using Test = std::vector<Constraints>;

inline Polynomial atom(AtomId Id) { return Polynomial::term({Id}); }

/// The most that \p P can be, with each parameter at its limit.
double magnitudeOf(const Polynomial &P);

struct Loop {
  AtomId Counter = 0;
  /// Least <= Counter, and Counter * Divisor <= Most.
  Polynomial Least, Most;
  int64_t Divisor = 1;
  int Sign = 1; ///< -1 if it counts down.
  int Parent = None;
  std::optional<int64_t> Trips; ///< In this build, if that is a constant.
  /// So many iterations at each end differ from the others in some test.
  int64_t LowEdge = 0, HighEdge = 0;
};

/// Where something runs in the original.
struct Position {
  std::vector<int> Loops; ///< Outermost first.
  std::vector<Test> Tests;
  int Order = 0; ///< In the text.
};

/// Memory, or a variable. Different arrays share nothing.
struct Array {
  /// If set, it is a variable of which each iteration of this loop could have
  /// its own. Its subscripts then start with that iteration's counters.
  int Home = None;
  unsigned Bytes = 0; ///< Of such a variable.
  bool HasCells = false;
  bool IsDeclaredByUse = false; ///< By the first statement that uses it.
  /// Nothing reads it, and threads can tell which of them wrote it last.
  bool IsErrno = false;
};

/// What the next iteration of a loop does to an address.
enum class Move { Stays, Steps, Skips, Jumps };

struct Use {
  int Array = None;
  std::vector<Polynomial> Subscripts; ///< An inexact one may have any value.
  bool Reads = false, Writes = false;
  bool IsCertain = false; ///< Every instance of its statement makes it.
  /// If set, a variable can stand in for it. Its text has this number, and
  /// names the counters of Names alone.
  int Text = None;
  std::set<int> Names;

  std::map<int, Move> Moves; ///< By loop.
  bool IsFloat = false, IsData = true;
};

struct Statement : Position {
  std::vector<Use> Uses;
  double Operations = 0, Divisions = 0;
  bool Calls = false;    ///< Something that no compiler vectorises.
  bool Branches = false; ///< On data.
  bool HasOwnMemory = false;
};

/// Gives a value to a variable that outlives the nest.
struct Setter : Position {
  int Variable = None;
  int Array = None; ///< If it starts an iteration's own copy.
  Polynomial Value; ///< If it is part of a loop's header.
};

enum class Sharing {
  Never,
  Reordered, ///< Threads share what loops they can, once the order is chosen.
  Outermost, ///< They share the first loop, which stays where it is.
  AsWritten, ///< And so do the others.
};

struct AffineNest {
  std::vector<Loop> Loops; ///< Each before those in it. The first holds all.
  std::vector<Statement> Statements;
  std::vector<Array> Arrays;
  std::vector<Setter> Setters;
  AtomId Atoms = 0; ///< All are below this.

  /// The compiler may reorder sums, which then do not wait for themselves.
  bool SumsReorder = false;
  /// Take any order that has a chance, however short the loops are.
  bool IsEager = false;
  bool IsRepeated = false; ///< By a loop around it.
  Sharing Threads = Sharing::Never;

  /// The loop whose counter \p Id is, or None.
  int loopOf(AtomId Id) const;
  /// \p Inner and the loops around it, outermost first.
  std::vector<int> loopsTo(int Inner) const;
  /// A bound on \p P with the counters of \p Over anywhere in their loops: from
  /// above for a \p Sign of 1, and from below for -1. A factor that is no
  /// number is added to \p Assumed.
  Polynomial extremeOf(Polynomial P, llvm::ArrayRef<int> Over, int Sign,
                       Constraints *Assumed = nullptr) const;
};

/// The tile sizes, which the generated code gets from macros.
enum class Size {
  Rows,
  Columns,
  Jam,
  Sums,
  Lanes,
  Strip,
  Share,
  Chunk,
  Line,
  Steps,
  Front
};

struct Bound {
  Polynomial Value;
  int64_t Divisor = 1; ///< Rounded towards the inside of the loop.
};

/// A local array that stands in for a variable or for some elements.
struct Buffer {
  int Array = None;
  int Statement = None, Text = None; ///< Unless it is for a variable.
  std::vector<Polynomial> Extents;
  bool IsOnHeap = false; ///< It is allocated in front of the nest.
};

/// About how much a loop does: Cost operations, times each of Trips.
struct Load {
  double Cost = 0;
  std::vector<Polynomial> Trips;
  bool IsUneven = false, Calls = false;
  Constraints Pays; ///< Besides the amount.
};

/// Generated loops.
struct Code {
  enum CodeKind {
    Loop,
    Bind, ///< Iterator is the greatest of Lower, or the least of Upper.
    Branch,
    Scope, ///< Of Buffers.
    Run,   ///< Of Statements, which are neighbours in one loop.
    Fill,  ///< An element goes into the first of Places.
    Drain, ///< And back.
    Keep,  ///< So do variables.
    Set,   ///< Statements holds a setter's number.
  } Kind = Run;

  AtomId Iterator = 0;
  std::vector<Bound> Lower, Upper;
  Polynomial Step = 1;
  int Source = None; ///< The loop after which the iterator can be named.
  enum LoopRole {
    Plain,
    Independent, ///< No iteration depends on another.
    Tile,
    Unrolled, ///< It goes through all of a tile, from 0.
    Vector,   ///< Likewise, and it is independent.
  } Role = Plain;
  bool IsParallel = false;
  /// Its body is one loop over tiles, whose bounds do not change. The tiles
  /// run by antidiagonals, and those on one are parallel.
  bool IsFront = false;
  std::optional<Load> Shared; ///< If threads share it.

  Test When;
  std::vector<Code> Body, Else;
  std::vector<int> Buffers;

  std::vector<int> Statements;
  std::map<AtomId, Polynomial> Counters;
  std::map<int, std::vector<Polynomial>> Places; ///< Subscripts, by buffer.
};

/// One thing that was done to some loops.
struct Change {
  enum ChangeKind {
    Distributed,
    Fused,
    RegisterTile,
    Vectors,
    Interchanged,
    SideBySide,
    Wavefront,
    Fronts,
    CacheTile,
    TimeTile,
    Strips,
    Edges,
  } Kind;
  std::vector<int> Loops;

  bool operator==(const Change &) const = default;
};

struct Optimised {
  std::vector<Code> Loops;
  std::vector<Buffer> Buffers;
  std::map<Size, AtomId> Sizes;
  /// The statement and the use whose type a vector holds, if there is one.
  std::pair<int, int> Element{None, None};
  /// By loop, when the original enters it. The code needs all of these.
  std::vector<Constraints> Entered;
  Constraints Pays;
  std::vector<Change> Changes;
  std::vector<int> Shared; ///< The loops after which shared ones are named.
};

struct Refusal {
  enum RefusalKind { NoGain, Dependence, TooComplex } Kind = NoGain;
  int Statement = None, Array = None; ///< Of a dependence.
};

/// Refuses if the outermost loop should stay as it is, whatever could be done
/// to the loops in it.
std::variant<Optimised, Refusal> optimise(const AffineNest &Nest);

} // namespace hone::schedule

#endif
