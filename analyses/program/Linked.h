// The functions and globals of all units, with their symbols resolved.

#ifndef HONE_ANALYSES_PROGRAM_LINKED_H
#define HONE_ANALYSES_PROGRAM_LINKED_H

#include "hone/analyses/Model.h"

namespace hone {

/// A base of some function. Without a function, Base is a global of the
/// program; without either, it could point to anything that has escaped.
struct Pointer {
  int Function = model::None, Base = model::None;

  bool isGlobal() const {
    return Function == model::None && Base != model::None;
  }
  auto operator<=>(const Pointer &) const = default;
};

struct CallSite {
  int Function, Call;
};

struct LinkedFunction {
  const model::Function *Model;
  size_t Unit;
  /// For each call, the definitions that it may reach. Empty if unknown.
  std::vector<std::vector<int>> Callees;
  std::vector<CallSite> Callers;
  bool IsOpen = false;     ///< Unseen code may call it, with any arguments.
  bool IsUncalled = false; ///< It is open only for want of callers.
  bool IsInlined = false;  ///< Callers lacks some calls.
  /// For each base, whether its address may end up in memory, be returned or be
  /// compared with another object's.
  std::vector<bool> IsCaptured;
};

struct Linked {
  Linked(llvm::ArrayRef<UnitModel> Units, bool IsWhole);

  const model::Function &modelOf(int Function) const {
    return *Functions[Function].Model;
  }
  Pointer pointerTo(int Function, int Base) const;
  /// The pointers from which \p Base may be derived. None of them is a merge.
  llvm::SmallVector<Pointer, 2> sourcesOf(int Function, int Base) const;
  bool happens(const model::Event &Event) const {
    return Event.Kind != model::Event::Library ||
           Exported.contains(Event.Symbol);
  }

  std::vector<LinkedFunction> Functions;
  std::vector<model::Global> Globals;
  std::vector<std::vector<int>> GlobalsOfUnit;
  bool ReadsErrno = false, UsesFloatEnvironment = false;

private:
  void linkCalls(llvm::ArrayRef<UnitModel> Units, bool IsWhole);
  void openUncalled();
  bool findCaptures(LinkedFunction &Function);

  std::set<llvm::StringRef> Exported; ///< The symbols of functions.
};

} // namespace hone

#endif
