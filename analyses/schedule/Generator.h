// Turns a schedule into loops. Generate.cpp scans the instances, and
// Buffers.cpp gives variables and elements their places.

#ifndef HONE_ANALYSES_SCHEDULE_GENERATOR_H
#define HONE_ANALYSES_SCHEDULE_GENERATOR_H

#include "schedule/Schedule.h"

namespace hone::schedule {

class Generator {
public:
  Generator(Instances &Sets, const Verdict &Checked, Optimised &Result)
      : Sets(Sets), Nest(Sets.Nest), Checked(Checked), Result(Result) {}

  bool run(const Schedule &Order, size_t Depth);

private:
  using Codes = std::vector<Code>;

  /// What is left to run of one statement.
  struct Remainder {
    isl::set Domain;
    std::map<AtomId, Polynomial> Solved; ///< Counters, in terms of iterators.

    Polynomial valueOf(const Polynomial &P) const;
  };

  /// A buffer that is in scope.
  struct Place {
    int Buffer;
    std::vector<Strip> Dimensions;
    std::vector<int> Users;
    Constraints Only;
  };

  /// Where in the generated code something stands.
  struct Point {
    std::map<int, Remainder> Left;
    isl::set Context; ///< What is known of parameters and iterators.
    std::vector<Strip> Tiles;
    std::vector<Axis> Fixed; ///< By the loops around.
    std::set<int> Homeless;  ///< Private variables that have no scope yet.
    std::vector<Place> Places;
    std::optional<AtomId> Front; ///< If it is right inside such a loop.
  };
  using Continuation = llvm::function_ref<Codes(const Point &)>;

  // Scanning.
  Codes scan(const Schedule &N, Point At);
  Codes scanChildren(const Schedule &N, const Point &At);
  Codes loop(const Schedule &N, Point At, Continuation Inside);
  Codes loops(llvm::ArrayRef<Schedule> Nested, const Point &At,
              Continuation Inside);
  Codes bind(const Schedule &N, Point At);
  Codes branch(const Schedule &N, const Point &At);
  /// \p Made for the instances that are left, which have the same counters.
  Codes leaf(Code Made, const Point &At);
  /// The leaf \p Made for all of \p Domain, in loops over \p Over.
  Codes leaves(const Code &Made, Point At, int Statement,
               const isl::set &Domain, llvm::ArrayRef<int> Over);
  Codes finalValues(const Point &At);
  void solve(Remainder &Own, const Polynomial &Zero);
  static Codes guarded(Test When, Codes Body);
  /// A bound on the absolute value of \p P, which must fit into an `int`.
  double magnitudeOf(const Polynomial &P);

  // Buffers.
  std::vector<int> usersOf(int Array) const;
  bool passesOn(const Schedule &N, int Array) const;
  int coveredBy(const Axis &Along, int Array) const;
  void openVariables(const Schedule &N, Point &At, Code &Scope, Codes &After);
  void openHolding(const Holding &Wanted, Point &At, Code &Scope, Codes &After);
  bool canHold(const Holding &Wanted, const Place &Own, const Point &At);
  void addPlaces(Code &Made, const Point &At);

  Instances &Sets;
  const AffineNest &Nest;
  const Verdict &Checked;
  Optimised &Result;
  std::map<AtomId, double> Magnitudes;
  std::map<const Setter *, isl::set> Lasts;
  bool IsValid = true, IsTrial = false;
};

} // namespace hone::schedule

#endif
