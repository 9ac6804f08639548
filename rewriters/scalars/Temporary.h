// A variable, or a few, that stand in for an array element for a while.

#ifndef HONE_REWRITERS_SCALARS_TEMPORARY_H
#define HONE_REWRITERS_SCALARS_TEMPORARY_H

#include "hone/analyses/Configuration.h"
#include "region/Spelling.h"
#include "region/Surroundings.h"

namespace hone::reuse {

using References = std::vector<const Reference *>;

constexpr double TripsPerLoop = 8;

/// A guess at how often the body of \p Loop, which may be null, runs.
double weightOf(const Node *Loop);

struct Savings {
  /// Accesses that a compiler could not remove by itself, and all of them,
  /// by weight.
  double Real = 0, Nominal = 0;
  References Loads, Stores; ///< The real ones.
};

struct Temporary {
  enum TemporaryKind {
    Read,    ///< The element is not written.
    Delayed, ///< It is stored once, after the statements.
    Through, ///< Each write also goes to memory.
    Window,  ///< Slots move down by one after each iteration of a loop.
  } Kind;
  Span Statements; ///< For a window, the loop.

  struct Slot {
    References Uses;
    std::string Element; ///< For the load and the store, if there are any.
    bool IsLoaded = false;
  };
  std::vector<Slot> Slots;
  std::string Type;

  /// A plain assignment at the start, which becomes the declaration.
  const Reference *Declaring = nullptr;
  /// The statement of the body in front of which a window's last slot is set.
  const Node *Refill = nullptr;
  /// Whether the loop will be entered, if its load or its store needs to know.
  std::string EntryTest;
  bool TestsLoad = false, TestsStore = false;
  /// If no access is certain: the statements that update the element. The first
  /// to run takes it from memory, and sets a flag for the store.
  std::vector<const Node *> Claiming;
  /// Loops that a compiler must be told to run in order.
  std::vector<const Node *> Ordered;

  /// What the guard must establish: memory of other bases that lies apart from
  /// all of the uses, and numbers that are at least 1.
  References Apart;
  std::vector<Polynomial> Positive;

  Savings Saved;

  References uses() const;
  unsigned registers(const clang::ASTContext &AST) const;
};

struct Choice {
  std::vector<Temporary> Chosen;
  unsigned Registers = 0;          ///< The most that are live at once.
  bool Pays = false;               ///< Otherwise a compiler would do as well.
  std::optional<Decline> Obstacle; ///< To the best of those that failed.
};

/// Takes temporaries by their savings per register, while \p Budget lasts.
Choice chooseTemporaries(const Unit &U, Body &Code, const Spelling &Spelled,
                         Surroundings &Around, unsigned Budget);

/// The edits of the file that put \p Chosen in place.
std::vector<Edit> editsFor(Unit &U, const Body &Code, const Spelling &Spelled,
                           llvm::ArrayRef<Temporary> Chosen);

/// Tests that each variable still has its element's type, which is declared
/// outside the text that is copied.
std::vector<Assumption> typesOf(llvm::ArrayRef<Temporary> Chosen);

/// Adds what \p Made saves in its best loop, and takes, to a plan's benefit.
void addBenefit(const Choice &Made, std::map<std::string, int> &Benefit);

} // namespace hone::reuse

#endif
