// What a proof takes for granted. The guard or the compiler tests each, and one
// that fails selects the original.

#ifndef HONE_REWRITERS_VERSION_PREMISES_H
#define HONE_REWRITERS_VERSION_PREMISES_H

#include "hone/analyses/Configuration.h"

namespace hone {

/// From Low to High inclusive. Both are expressions that cannot overflow.
struct SpelledInterval {
  std::string Low, High;
  bool IsUnsigned = false; ///< Then it is one value.
};
/// A sum of products.
using SpelledExtent = std::vector<std::vector<SpelledInterval>>;

/// The Unit bytes at Address + Unit * each of Indices.
struct Bytes {
  std::string Name, Address, Unit;
  std::variant<const Range *, SpelledExtent> Indices;
  bool IsWritten = false;
  enum BytesKind {
    Indexed,
    Allocated,      ///< No more than the CUDA allocation that holds Address.
    Allocation,     ///< All of that.
    DeviceVariable, ///< All of it.
    DeviceAddress,  ///< Indexed, and an offload region takes it as it is.
  } Kind = Indexed;
  /// If set, Address names RowCounter, and there is a row for each value.
  std::optional<SpelledInterval> Rows;
  std::string RowCounter;
  const Range *RowNumbers = nullptr, *RowCount = nullptr; ///< In place of Rows.
  std::vector<Corner> Corners;      ///< In place of Address, Unit and Indices.
  std::vector<const Range *> Needs; ///< See Buffer.

  static Bytes of(const Buffer &Memory, BytesKind Kind);
};

namespace premise {

/// An expression that is true. It is tested before anything is computed.
struct Holds {
  std::string Test;
};
/// The launch extends along no axis whose index is among these.
struct Ignores {
  std::vector<std::string> Indices;
};
struct Positive {
  const Range *Value;
};
struct Fits {
  SpelledExtent Values;
  IntegerType Type;
};
/// The values of Within differ by less than Stride.
struct Narrower {
  SpelledExtent Within, Stride;
};
/// The two, by their numbers in Premises::Memory, share no byte.
struct Apart {
  size_t First, Second;
  std::string Unless; ///< An expression under which the version copes anyway.
};
/// Nor do they on the OpenMP device that Clauses select.
struct ApartOnDevice {
  size_t First, Second;
  std::string Clauses;
};
/// No written row shares a byte with any other. There are at most Count, if
/// that is given.
struct RowsApart {
  std::string Count;
};
/// The one premise that nothing tests. An empty Second stands for all others.
struct ApartInAllCalls {
  std::string First, Second;
};

} // namespace premise

using Premise =
    std::variant<premise::Holds, premise::Ignores, premise::Positive,
                 premise::Fits, premise::Narrower, premise::Apart,
                 premise::ApartOnDevice, premise::RowsApart,
                 premise::ApartInAllCalls>;

struct Premises {
  Configuration Build;
  std::vector<Bytes> Memory;
  std::vector<Premise> OnEntry;
  /// Unless these are positive, in their order, the original does not read all
  /// that the version would. The needs of the formulas go without saying.
  std::vector<const Range *> Readable;
  bool ScansOnDevice = false;

  void assume(Assumption Added) {
    if (!llvm::is_contained(Build.Assumptions, Added))
      Build.Assumptions.push_back(std::move(Added));
  }
  /// The formulas that a guard evaluates.
  std::vector<const Range *> ranges() const;
  /// All that must be positive before that.
  std::vector<const Range *> needs() const;
};

/// A test that \p Constant still computes as its type does today.
Assumption typeTestOf(const Unit &U, const NamedConstant &Constant);

} // namespace hone

#endif
