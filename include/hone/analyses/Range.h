// Symbolic intervals: formulas that a guard evaluates on entry.

#ifndef HONE_ANALYSES_RANGE_H
#define HONE_ANALYSES_RANGE_H

#include "hone/analyses/Location.h"
#include "hone/runtime/ranges.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <array>
#include <deque>
#include <map>
#include <string>

namespace hone {

struct NamedConstant;
struct Range;

/// An integer type as runtime/ranges.h takes it.
struct IntegerType {
  unsigned Bits = 64;
  bool Signed = true;

  int code() const { return Signed ? -int(Bits) : int(Bits); }
  bool operator==(const IntegerType &) const = default;
};

/// A value that is known on entry.
struct Input {
  enum InputKind {
    Value,    ///< Spelling is an integer expression.
    Constant, ///< Named says which.
    Geometry, ///< Spelling is like `threadIdx.x`; an index takes all its
              ///< values.
    Address,  ///< Spelling is a pointer.
  } Kind = Value;
  std::string Spelling;
  const NamedConstant *Named = nullptr;
  Location Source; ///< What it reads, if that is a variable or leads from one.
  /// It may be read only once these, in their order, are known to be positive.
  std::vector<const Range *> Needs;
};

/// Stands for the subscript in the spelling of a Scan.
constexpr llvm::StringLiteral ScanCounter = "hone_at";

/// A set of integers, as a function of inputs. Equal formulas are one object.
struct Range {
  /// Apart from the first three, each is the function of runtime/ranges.h that
  /// functionOf() names.
  enum Operation {
    Span,
    Given,
    /// What Source reads for all subscripts in the first operand. The second is
    /// about their number.
    Scan,
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Neg,
    Power,
    ShiftRight,
    And,
    Or,
    Min,
    Max,
    Both,
    Either,
    From,
    AtLeast,
    AtMost,
    Below,
    Except,
    Solve,
    Wrap,
    Overflow,
    Counter,
    Until,
    Steps,
    Strided,
  };

  Operation Op = Span;
  llvm::SmallVector<const Range *, 3> Operands;
  IntegerType Type; ///< For Wrap and Overflow.
  Input Source;     ///< For Given and Scan.
  /// The source variable whose values these are, if any.
  mutable std::string Name;

  /// Holds the set for all inputs. For a Span it is the set.
  hone_range Always{};
  /// The set for two choices of small, positive inputs. Only for estimates.
  std::array<hone_range, 2> Samples{};

  /// Whether the set is finite for ordinary inputs.
  bool isBounded() const;
  bool isNumber(int64_t N) const {
    return Op == Span && Always.lo_ == N && Always.hi_ == N;
  }
};

llvm::StringRef functionOf(Range::Operation Op);

/// Makes, simplifies and owns ranges.
class RangePool {
public:
  const Range *span(hone_range Values);
  const Range *number(int64_t N) { return span(hone_signed(N)); }
  const Range *any() { return span(hone_any()); }
  const Range *none() { return span(hone_none()); }
  /// \p Possible holds every value that the input can have.
  const Range *given(const Input &Source, hone_range Possible);
  const Range *scan(const Input &Source, const Range *Subscripts,
                    const Range *Count, hone_range Possible);
  const Range *make(Range::Operation Op, llvm::ArrayRef<const Range *> Operands,
                    IntegerType Type = {});

private:
  const Range *simplify(Range::Operation Op,
                        llvm::ArrayRef<const Range *> Operands,
                        IntegerType Type);

  std::deque<Range> All;
  std::map<std::pair<hone_int, hone_int>, const Range *> Spans;
  std::map<std::tuple<int, std::string, const NamedConstant *>, const Range *>
      Inputs;
  std::map<std::tuple<int, std::vector<const Range *>, int>, const Range *>
      Formulas;
};

/// \p Op on concrete intervals.
hone_range apply(Range::Operation Op, llvm::ArrayRef<hone_range> Operands,
                 IntegerType Type = {});

/// Every part of \p Roots once, operands first.
std::vector<const Range *> partsOf(llvm::ArrayRef<const Range *> Roots);

/// What must be positive for \p Roots to be evaluated, in the order to try it.
std::vector<const Range *> needsOf(llvm::ArrayRef<const Range *> Roots);

/// The parts of \p Roots and of their needs.
std::vector<const Range *> partsAndNeedsOf(llvm::ArrayRef<const Range *> Roots);

} // namespace hone

#endif
