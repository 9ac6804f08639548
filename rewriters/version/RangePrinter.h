// Spells ranges as C or C++ over the helpers.

#ifndef HONE_REWRITERS_VERSION_RANGEPRINTER_H
#define HONE_REWRITERS_VERSION_RANGEPRINTER_H

#include "hone/analyses/Configuration.h"

#include <functional>

namespace hone {

class RangePrinter {
public:
  using Namer = std::function<std::string(llvm::StringRef Wanted)>;

  /// \p Launch names the hone_launch that holds a kernel's geometry.
  RangePrinter(bool IsCXX, const Configuration &Assumed, std::string Launch,
               bool ScansOnDevice = false)
      : IsCXX(IsCXX), ScansOnDevice(ScansOnDevice), Assumed(Assumed),
        Launch(std::move(Launch)) {}

  /// Declares the parts of \p Roots that have a name or are used again.
  std::string declare(llvm::ArrayRef<const Range *> Roots,
                      const Namer &NameFor);

  /// An expression that converts to hone_range.
  std::string print(const Range &R) const { return spell(R).Text; }

  /// The one integer that \p R holds.
  std::string printPoint(const Range &R) const;
  /// A test that all of \p R is above 0.
  std::string printPositive(const Range &R) const;

private:
  enum Precedence { Sum, Product, Primary };
  struct Spelled {
    std::string Text;
    Precedence Level = Primary;
    bool IsRange = true; ///< Otherwise a plain integer, which C++ converts.
  };

  Spelled spell(const Range &R) const;
  Spelled spellSpan(hone_range Values) const;
  Spelled spellInput(const Input &Source) const;
  Spelled spellInteger(std::string Text) const;
  Spelled spellInfix(const Range &R, llvm::StringRef Sign,
                     Precedence Level) const;

  bool IsCXX, ScansOnDevice;
  const Configuration &Assumed;
  std::string Launch;
  llvm::DenseMap<const Range *, std::string> Variables;
};

} // namespace hone

#endif
