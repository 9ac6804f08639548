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

class Program {
public:
  /// With \p IsWhole, \p Units hold every caller and every use of a global.
  /// They must outlive this.
  Program(llvm::ArrayRef<UnitModel> Units, bool IsWhole);
  ~Program();

  std::vector<LoopVerdict> loopsOf(size_t Unit);

private:
  llvm::ArrayRef<UnitModel> Units;
  std::unique_ptr<ProgramFacts> Facts;
  std::unique_ptr<Liveness> Lives;
};

/// One verdict for each loop that holds for all its copies, ordered by place.
std::vector<LoopTraits> combine(std::vector<LoopVerdict> Verdicts);

} // namespace hone

#endif
