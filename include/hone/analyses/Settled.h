// An excerpt under the premise that different bases lie apart.
//
// Memory then changes only through its own base. Where the code does not do
// that, a load is steady: it gives what it would have given on entry, and loads
// of one address are one term. This covers `s->y`, `this->n`, captures, the
// insides of vectors and tables of rows alike.
//
// By induction over a run, the premise holds if a guard finds the bytes of the
// steady loads apart from all that is written, going by the values on entry.

#ifndef HONE_ANALYSES_SETTLED_H
#define HONE_ANALYSES_SETTLED_H

#include "hone/analyses/Anchors.h"
#include "hone/analyses/Excerpt.h"
#include "hone/analyses/Location.h"

namespace hone {

/// Which loads may be steady, besides those that nothing could reach.
enum class Trust {
  Nothing,
  Values, ///< Those with one address.
  Tables, ///< Also those whose results are subscripts, bounds or rows.
};

class Settled {
public:
  Settled(const Excerpt &Code, Trust Given);

  struct Action : model::Step {
    int Loop = model::None;

    model::Position position() const { return {Loop, Guard}; }
  };

  /// What is known of a base.
  struct Origin {
    bool IsFixed = false; ///< It is a root, or a steady load gives it.
    bool IsPrivate = false, IsVariable = false;
    Location Source; ///< The variable, or the pointer; maybe with no root.
    /// For a row of a table: the base that stands for all, and its index.
    int Rows = model::None;
    Polynomial Row;
  };

  /// Null if \p S has none, or no code.
  const model::Anchor *anchorAt(const clang::Stmt &S,
                                Anchors::Part Which = Anchors::Start) const;
  /// The base that is \p Variable, or what it refers to; or None.
  int baseOf(const clang::VarDecl &Variable) const;
  /// The base under which a guard tests \p Base's memory.
  int bufferOf(int Base) const {
    return Origins[Base].Rows == model::None ? Base : Origins[Base].Rows;
  }
  /// Those of the bases that \p At may lie in.
  llvm::SmallVector<int, 2> buffersOf(const model::Address &At) const;
  bool isPrivate(const model::Address &At) const;
  /// The address from which the fixed \p Base is read, or 0 if it is a root.
  Polynomial whereFrom(int Base) const {
    const model::Base &Own = Model.Bases[Base];
    return Own.Kind == model::Base::Loaded ? Steady.at(Own.Number).From : 0;
  }
  /// Whether \p P has one value throughout, and had it on entry.
  bool isInvariant(const Polynomial &P) const;
  bool isWithin(int Loop, int Outer) const;
  /// Whether \p P may change from one iteration of \p Loop to another.
  bool variesIn(const Polynomial &P, int Loop) const;

  const Excerpt &Code;
  model::Function Model; ///< Its terms are in Terms.
  model::Terms Terms;
  std::vector<Origin> Origins;
  std::vector<Action> Actions;             ///< All steps, in their order.
  std::vector<model::Position> LoopStarts; ///< By loop.
  /// By access, what a steady load reads: its address, and the source's name.
  struct Read {
    Polynomial From;
    Location Source;
    bool IsReliedOn = false; ///< An address or a condition depends on it.
  };
  std::map<int, Read> Steady;

private:
  class Settler;

  llvm::DenseMap<int, unsigned> AnchorNumbers;
};

} // namespace hone

#endif
