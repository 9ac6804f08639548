// What each pointer may point into, anywhere in the program. This is Andersen's
// analysis; members at constant offsets stay apart.

#ifndef HONE_ANALYSES_PROGRAM_POINTSTO_H
#define HONE_ANALYSES_PROGRAM_POINTSTO_H

#include "program/Linked.h"

namespace hone {

class PointsTo {
public:
  using Offset = std::optional<int64_t>; ///< Unset for any.
  /// Objects by number. Object 0 stands for all memory that has escaped.
  using Targets = std::map<int, Offset>;

  explicit PointsTo(const Linked &Program);

  /// The result of a function that only allocates counts as an allocation.
  model::Base::BaseKind kindOf(Pointer P) const;
  Targets targetsOf(Pointer P) const;
  bool mayOverlap(Pointer A, Pointer B) const;
  /// Whether unseen code may reach what \p P points to.
  bool escapes(Pointer P) const { return mayOverlap(P, {}); }

private:
  struct Object {
    std::map<Offset, Targets> Contents;
    bool Escapes = false;
  };

  bool isAllocator(int Function);
  bool isFresh(int Function, int Base);
  void addObjects(int Function);

  void add(Targets &To, const Targets &From);
  void escape(const Targets &All);
  Targets targetsOf(int Function, const model::Address &At) const;
  Targets load(const Targets &From, std::optional<int64_t> Size) const;
  void store(const Targets &To, const Targets &Value);
  void copy(const Targets &To, const Targets &From);
  void propagateAccesses(int Function);
  void propagateCalls(int Function);
  void propagateBases(int Function);

  const Linked &Program;
  std::vector<Object> Objects;
  std::vector<std::vector<Targets>> OfBase, OfParameter;
  std::vector<Targets> Returned;
  std::map<int, bool> Allocators;
  std::set<Pointer> Allocated;
  bool Changed = false;
};

} // namespace hone

#endif
