// What a call may do, object by object, with all that its callees do.

#ifndef HONE_ANALYSES_PROGRAM_SUMMARIES_H
#define HONE_ANALYSES_PROGRAM_SUMMARIES_H

#include "program/PointsTo.h"

namespace hone {

struct Effect {
  Pointer Through; ///< A global, a parameter, or a pointer from memory.
  bool Writes = false, IsShared = false;
  llvm::StringRef Type;

  bool operator<(const Effect &Other) const {
    return std::tie(Through, Writes, IsShared, Type) <
           std::tie(Other.Through, Other.Writes, Other.IsShared, Other.Type);
  }
};

struct Summary {
  struct Example {
    int Function;
    const model::Access *Access;
  };
  std::map<Effect, Example> Effects;
  std::map<model::Event::EventKind, const model::Event *> Events;
  const model::Call *UnknownCall = nullptr;
  /// Its steps, with every call expanded. Recursion makes them too many.
  size_t Size = 0;
};

std::vector<Summary> summarise(const Linked &Program, const PointsTo &Aims);

} // namespace hone

#endif
