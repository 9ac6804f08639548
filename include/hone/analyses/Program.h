// The units of a project, seen together.

#ifndef HONE_ANALYSES_PROGRAM_H
#define HONE_ANALYSES_PROGRAM_H

#include "hone/analyses/Model.h"

#include <memory>

namespace hone {

struct ProgramFacts;
class Liveness;

/// What one copy of a loop allows. A header or a template may have several.
struct LoopVerdict {
  LoopTraits Traits;
  enum Standing { Skipped, Uncalled, Called } Weight = Called;
};

/// A function's parameter, a global, or a pointer in memory like `s->data`.
struct NamedMemory {
  enum MemoryKind { Parameter, Global, Loaded } Kind;
  std::string Name;
};

struct Meeting {
  Place Call;           ///< One of them.
  int64_t Distance = 0; ///< The greatest, in bytes.
};

class Program {
public:
  /// With \p IsWhole, \p Units hold every caller and every use of a global.
  /// They must outlive this.
  Program(llvm::ArrayRef<UnitModel> Units, bool IsWhole);
  ~Program();

  std::vector<LoopVerdict> loopsOf(size_t Unit);

  /// Whether \p A and \p B are different objects in every call of the host
  /// function at \p Function, given that it writes one of them.
  bool areAlwaysApart(const Place &Function, const NamedMemory &A,
                      const NamedMemory &B);
  /// How two parameters lie, if every call aims them into one object. With
  /// \p CountsUnseen, there must be no callers out of sight.
  std::optional<Meeting> alwaysMeet(const Place &Function,
                                    llvm::StringRef First,
                                    llvm::StringRef Second, bool CountsUnseen);

private:
  std::vector<int> definitionsAt(const Place &Where) const;

  llvm::ArrayRef<UnitModel> Units;
  std::unique_ptr<ProgramFacts> Facts;
  std::unique_ptr<Liveness> Lives;
};

/// One verdict for each loop that holds for all its copies, ordered by place.
std::vector<LoopTraits> combine(std::vector<LoopVerdict> Verdicts);

} // namespace hone

#endif
