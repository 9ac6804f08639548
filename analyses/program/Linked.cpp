#include "program/Linked.h"

using namespace llvm;

namespace hone {

using model::Base;
using model::None;

namespace {

/// A `static` name belongs to its unit, and any other to the host or the
/// device.
using SymbolKey = std::pair<int64_t, StringRef>;

SymbolKey keyOf(StringRef Symbol, bool IsInternal, size_t Unit,
                const UnitModel &Model) {
  return {IsInternal ? int64_t(Unit) : -1 - Model.IsDevice, Symbol};
}

} // namespace

Linked::Linked(ArrayRef<UnitModel> Units, bool IsWhole) {
  std::map<SymbolKey, int> Numbers;
  for (auto [Unit, Model] : enumerate(Units)) {
    ReadsErrno |= Model.ReadsErrno;
    UsesFloatEnvironment |= Model.UsesFloatEnvironment;
    GlobalsOfUnit.emplace_back();
    for (const model::Global &Each : Model.Globals) {
      auto [Number, IsNew] = Numbers.try_emplace(
          keyOf(Each.Symbol, Each.IsInternal, Unit, Model), Globals.size());
      model::Global &All =
          IsNew ? Globals.emplace_back(Each) : Globals[Number->second];
      All.IsDefined |= Each.IsDefined;
      All.IsConstant &= Each.IsConstant;
      All.HoldsAddresses |= Each.HoldsAddresses;
      All.Escapes |= Each.Escapes;
      GlobalsOfUnit.back().push_back(Number->second);
    }
    for (const model::Function &Each : Model.Functions)
      Functions.push_back({.Model = &Each,
                           .Unit = Unit,
                           .IsCaptured = std::vector<bool>(Each.Bases.size())});
  }
  for (model::Global &Each : Globals)
    Each.Escapes |= !Each.IsInternal && (!IsWhole || !Each.IsDefined);

  linkCalls(Units, IsWhole);
  openUncalled();
  for (bool Changed = true; std::exchange(Changed, false);)
    for (LinkedFunction &Each : Functions)
      Changed |= findCaptures(Each);
}

void Linked::linkCalls(ArrayRef<UnitModel> Units, bool IsWhole) {
  std::map<SymbolKey, std::vector<int>> Definitions;
  for (auto [Number, Each] : enumerate(Functions)) {
    const model::Function &Model = *Each.Model;
    Definitions[keyOf(Model.Symbol, Model.IsInternal, Each.Unit,
                      Units[Each.Unit])]
        .push_back(Number);
    if (!Model.IsInternal)
      Exported.insert(Model.Symbol);
    if (!Model.IsInternal && !Model.IsReplaceable)
      Definitions[{Each.Unit, Model.Symbol}].push_back(Number);
    Each.IsOpen = !Model.IsInternal && (!IsWhole || Model.Symbol == "main");
  }
  auto Resolve = [&](StringRef Symbol, size_t Unit) {
    auto Found = Definitions.find({Unit, Symbol});
    if (Found == Definitions.end())
      Found = Definitions.find(keyOf(Symbol, false, Unit, Units[Unit]));
    return Found == Definitions.end() ? std::vector<int>() : Found->second;
  };

  for (auto [Unit, Model] : enumerate(Units))
    for (StringRef Symbol : Model.Published)
      for (int Each : Resolve(Symbol, Unit))
        Functions[Each].IsOpen = true;
  for (auto [Number, Caller] : enumerate(Functions)) {
    for (StringRef Symbol : Caller.Model->Inlined)
      for (int Each : Resolve(Symbol, Caller.Unit))
        Functions[Each].IsInlined = true;
    for (auto [Call, Model] : enumerate(Caller.Model->Calls)) {
      std::vector<int> &Callees =
          Caller.Callees.emplace_back(Resolve(Model.Symbol, Caller.Unit));
      bool IsUnknown = any_of(Callees, [&](int Each) {
        return modelOf(Each).IsOpaque ||
               (modelOf(Each).IsReplaceable && !IsWhole);
      });
      for (int Each : Callees) {
        Functions[Each].IsOpen |= IsUnknown;
        Functions[Each].Callers.push_back({int(Number), int(Call)});
      }
      if (IsUnknown)
        Callees.clear();
    }
  }
}

/// Without this, anything at all would hold in code that nothing calls yet.
void Linked::openUncalled() {
  std::vector<bool> IsReached(Functions.size());
  auto Reach = [&](int From) {
    for (std::vector<int> Pending{From}; !Pending.empty();) {
      int Next = Pending.back();
      Pending.pop_back();
      if (IsReached[Next])
        continue;
      IsReached[Next] = true;
      for (const std::vector<int> &Callees : Functions[Next].Callees)
        append_range(Pending, Callees);
    }
  };
  for (auto [Number, Each] : enumerate(Functions))
    if (Each.IsOpen || Each.IsInlined)
      Reach(Number);
  for (bool InCycles : {false, true})
    for (auto [Number, Each] : enumerate(Functions))
      if (!IsReached[Number] && (InCycles || Each.Callers.empty())) {
        Each.IsOpen = Each.IsUncalled = true;
        Reach(Number);
      }
}

bool Linked::findCaptures(LinkedFunction &Function) {
  const model::Function &Model = *Function.Model;
  bool Changed = false;
  auto Capture = [&](int Number) {
    if (Number == None || Function.IsCaptured[Number])
      return;
    Changed = Function.IsCaptured[Number] = true;
    for (int Each : Model.Bases[Number].Candidates)
      Function.IsCaptured[Each] = true;
  };
  auto Captures = [&](int Callee, size_t Parameter) {
    return Parameter >= modelOf(Callee).NumParameters ||
           any_of(enumerate(modelOf(Callee).Bases), [&](const auto &Each) {
             return Each.value().Kind == Base::Parameter &&
                    size_t(Each.value().Number) == Parameter &&
                    Functions[Callee].IsCaptured[Each.index()];
           });
  };
  for_each(Model.Escaping, Capture);
  for_each(Model.Compared, Capture);
  for (const model::Address &Each : Model.Returned)
    Capture(Each.Base);
  for (const model::Access &Each : Model.Accesses)
    Capture(Each.Stored.Base);
  for (auto [Call, Callees] : zip(Model.Calls, Function.Callees))
    for (auto [Number, Each] : enumerate(Call.Arguments))
      if (Each.Pointer.Base != None &&
          (Callees.empty() || any_of(Callees, [&](int Callee) {
             return Captures(Callee, Number);
           })))
        Capture(Each.Pointer.Base);
  return Changed;
}

Pointer Linked::pointerTo(int Function, int Number) const {
  if (Number == None)
    return {};
  const Base &Model = modelOf(Function).Bases[Number];
  if (Model.Kind == Base::Global)
    return {None, GlobalsOfUnit[Functions[Function].Unit][Model.Number]};
  return {Function, Number};
}

SmallVector<Pointer, 2> Linked::sourcesOf(int Function, int Number) const {
  if (Number == None || modelOf(Function).Bases[Number].Kind != Base::Merged)
    return {pointerTo(Function, Number)};
  SmallVector<Pointer, 2> Sources;
  for (int Each : modelOf(Function).Bases[Number].Candidates)
    Sources.push_back(pointerTo(Function, Each));
  return Sources;
}

} // namespace hone
