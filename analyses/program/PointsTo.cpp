#include "program/PointsTo.h"

#include "llvm/Support/CheckedArithmetic.h"

using namespace llvm;

namespace hone {

using model::Base;
using model::None;

namespace {

constexpr int Outside = 0;
constexpr int64_t PointerSize = 8;
/// Objects beyond so many escape instead, which keeps the sets small.
constexpr size_t MaxTargets = 64;
constexpr size_t MaxCells = 256;

const PointsTo::Targets Anything{{Outside, std::nullopt}};

PointsTo::Targets shifted(PointsTo::Targets All, PointsTo::Offset By) {
  for (auto &[Object, At] : All)
    At = At && By ? checkedAdd(*At, *By) : std::nullopt;
  return All;
}

} // namespace

PointsTo::PointsTo(const Linked &Program)
    : Program(Program), Objects(1, {.Escapes = true}),
      Returned(Program.Functions.size()) {
  for (const model::Global &Each : Program.Globals) {
    Objects.push_back({.Escapes = Each.Escapes});
    if (Each.HoldsAddresses)
      Objects.back().Contents[std::nullopt] = Anything;
  }
  for (size_t Function = 0; Function < Program.Functions.size(); ++Function)
    addObjects(Function);
  do {
    Changed = false;
    for (size_t Function = 0; Function < Program.Functions.size(); ++Function) {
      propagateBases(Function);
      propagateAccesses(Function);
      propagateCalls(Function);
    }
    for (const Object &Each : Objects)
      if (Each.Escapes)
        for (const auto &[At, Held] : Each.Contents)
          escape(Held);
  } while (Changed);
}

/// Whether \p Number is new memory that nothing else knows and that holds no
/// pointer yet.
bool PointsTo::isFresh(int Function, int Number) {
  const model::Function &Model = Program.modelOf(Function);
  const Base &Made = Model.Bases[Number];
  auto Reaches = [&](int Other) {
    return Other != None &&
           (Other == Number ||
            is_contained(Model.Bases[Other].Candidates, Number));
  };
  if (Made.Kind == Base::Null)
    return true;
  if (Made.Kind == Base::Merged)
    return all_of(Made.Candidates,
                  [&](int Each) { return isFresh(Function, Each); });
  if (Made.Kind == Base::Result) {
    const std::vector<int> &Callees =
        Program.Functions[Function].Callees[Made.Number];
    if (Callees.empty() ||
        !all_of(Callees, [&](int Each) { return isAllocator(Each); }))
      return false;
  } else if (Made.Kind != Base::Allocation) {
    return false;
  }
  return none_of(Model.Escaping, Reaches) &&
         none_of(Model.Accesses,
                 [&](const model::Access &Each) {
                   return Reaches(Each.Stored.Base) ||
                          (Reaches(Each.At.Base) &&
                           (Each.Stored.Base != None || Each.MovesBytes ||
                            Each.CopiedFrom != None));
                 }) &&
         none_of(Model.Calls, [&](const model::Call &Each) {
           return any_of(Each.Arguments,
                         [&](const model::Call::Argument &Passed) {
                           return Reaches(Passed.Pointer.Base);
                         });
         });
}

bool PointsTo::isAllocator(int Function) {
  if (auto [Known, IsNew] = Allocators.try_emplace(Function, false); !IsNew)
    return Known->second;
  const std::vector<model::Address> &Results =
      Program.modelOf(Function).Returned;
  return Allocators[Function] =
             !Results.empty() &&
             all_of(Results, [&](const model::Address &Each) {
               return isFresh(Function, Each.Base);
             });
}

void PointsTo::addObjects(int Function) {
  const LinkedFunction &Own = Program.Functions[Function];
  OfParameter.emplace_back(Own.Model->NumParameters,
                           Own.IsOpen ? Anything : Targets());
  std::vector<Targets> &Bases = OfBase.emplace_back();
  for (auto [Number, Each] : enumerate(Own.Model->Bases)) {
    Pointer Self = Program.pointerTo(Function, Number);
    if (Each.Kind == Base::Result && !Own.Callees[Each.Number].empty() &&
        all_of(Own.Callees[Each.Number],
               [&](int Callee) { return isAllocator(Callee); }))
      Allocated.insert(Self);
    if (is_contained({Base::Local, Base::Allocation}, kindOf(Self))) {
      Bases.push_back({{Objects.size(), 0}});
      Objects.emplace_back();
    } else {
      Bases.push_back(Each.Kind == Base::Global    ? targetsOf(Self)
                      : Each.Kind == Base::Unknown ? Anything
                                                   : Targets());
    }
  }
}

Base::BaseKind PointsTo::kindOf(Pointer P) const {
  if (P.Function == None)
    return P.isGlobal() ? Base::Global : Base::Unknown;
  return Allocated.contains(P) ? Base::Allocation
                               : Program.modelOf(P.Function).Bases[P.Base].Kind;
}

PointsTo::Targets PointsTo::targetsOf(Pointer P) const {
  if (P.Function != None)
    return OfBase[P.Function][P.Base];
  return P.isGlobal() ? Targets{{1 + P.Base, 0}} : Anything;
}

PointsTo::Targets PointsTo::targetsOf(int Function,
                                      const model::Address &At) const {
  return At.Base == None
             ? Anything
             : shifted(OfBase[Function][At.Base], At.bytes().asNumber());
}

bool PointsTo::mayOverlap(Pointer A, Pointer B) const {
  Targets First = targetsOf(A), Second = targetsOf(B);
  auto Meets = [&](const Targets &Some, const Targets &Others) {
    return any_of(make_first_range(Some), [&](int Each) {
      return Others.contains(Objects[Each].Escapes ? Outside : Each) ||
             Others.contains(Each);
    });
  };
  return Meets(First, Second) || Meets(Second, First);
}

void PointsTo::add(Targets &To, const Targets &From) {
  for (const auto &[Number, At] : From) {
    if (To.size() >= MaxTargets && !To.contains(Number)) {
      escape({{Number, At}});
      Changed |= To.try_emplace(Outside).second;
      continue;
    }
    auto [Known, IsNew] = To.try_emplace(Number, At);
    Changed |= IsNew || (Known->second && Known->second != At);
    if (Known->second != At)
      Known->second.reset();
  }
}

void PointsTo::escape(const Targets &All) {
  for (int Each : make_first_range(All))
    Changed |= !std::exchange(Objects[Each].Escapes, true);
}

PointsTo::Targets PointsTo::load(const Targets &From,
                                 std::optional<int64_t> Size) const {
  Targets Found;
  for (const auto &[Number, At] : From) {
    if (Objects[Number].Escapes)
      Found.try_emplace(Outside);
    for (const auto &[Cell, Held] : Objects[Number].Contents)
      if (!At || !Cell || !Size ||
          (*Cell < *At + *Size && *At < *Cell + PointerSize))
        for (const auto &[Target, Into] : Held)
          if (auto [Known, IsNew] = Found.try_emplace(Target, Into);
              Known->second != Into)
            Known->second.reset();
  }
  return Found;
}

void PointsTo::store(const Targets &To, const Targets &Value) {
  for (const auto &[Number, At] : To) {
    std::map<Offset, Targets> &Contents = Objects[Number].Contents;
    if (Number == Outside)
      escape(Value);
    else if (!Value.empty())
      add(Contents[Contents.size() < MaxCells ? At : std::nullopt], Value);
  }
}

// The length is left out: copying too much is safe.
void PointsTo::copy(const Targets &To, const Targets &From) {
  for (const auto &[Number, At] : From) {
    if (Objects[Number].Escapes)
      store(shifted(To, std::nullopt), Anything);
    for (const auto &[Cell, Held] : std::map(Objects[Number].Contents))
      if (!At || !Cell || *Cell + PointerSize > *At)
        store(shifted(To, At && Cell ? Offset(*Cell - *At) : std::nullopt),
              Held);
  }
}

void PointsTo::propagateBases(int Function) {
  const LinkedFunction &Own = Program.Functions[Function];
  for (auto [Number, Each, Aim] :
       enumerate(Own.Model->Bases, OfBase[Function])) {
    if (Each.Kind == Base::Parameter)
      add(Aim, OfParameter[Function][Each.Number]);
    if (Each.Kind == Base::Loaded)
      add(Aim, load(targetsOf(Function, Own.Model->Accesses[Each.Number].At),
                    PointerSize));
    for (int Candidate : Each.Candidates)
      add(Aim, shifted(OfBase[Function][Candidate], std::nullopt));
    if (Each.Kind != Base::Result ||
        Allocated.contains({Function, int(Number)}))
      continue;
    if (Own.Callees[Each.Number].empty())
      add(Aim, Anything);
    for (int Callee : Own.Callees[Each.Number])
      add(Aim, Program.modelOf(Callee).Returned.empty() ? Anything
                                                        : Returned[Callee]);
  }
  for (int Each : Own.Model->Escaping)
    escape(OfBase[Function][Each]);
  for (const model::Address &Each : Own.Model->Returned)
    add(Returned[Function], targetsOf(Function, Each));
  if (Own.IsOpen)
    escape(Returned[Function]);
}

void PointsTo::propagateAccesses(int Function) {
  const std::vector<model::Access> &Accesses =
      Program.modelOf(Function).Accesses;
  for (const model::Access &Each : Accesses) {
    if (Each.Stored.Base != None)
      store(targetsOf(Function, Each.At), targetsOf(Function, Each.Stored));
    if (Each.CopiedFrom != None)
      copy(targetsOf(Function, Each.At),
           targetsOf(Function, Accesses[Each.CopiedFrom].At));
    if (!Each.MovesBytes)
      continue;
    // A pointer that travels as bytes is lost from sight, and may turn up
    // wherever bytes are written.
    Targets At = targetsOf(Function, Each.At);
    std::optional<int64_t> Size =
        Each.Size ? Each.Size->asNumber() : std::nullopt;
    if (Each.Reads)
      escape(load(At, Size));
    if (Each.Writes)
      store(Size && *Size <= PointerSize ? At : shifted(At, std::nullopt),
            Anything);
  }
}

void PointsTo::propagateCalls(int Function) {
  const LinkedFunction &Own = Program.Functions[Function];
  for (auto [Call, Callees] : zip(Own.Model->Calls, Own.Callees))
    for (auto [Number, Each] : enumerate(Call.Arguments)) {
      Targets Passed = targetsOf(Function, Each.Pointer);
      if (Callees.empty())
        escape(Passed);
      for (int Callee : Callees)
        if (Number < OfParameter[Callee].size())
          add(OfParameter[Callee][Number], Passed);
        else
          escape(Passed);
    }
}

} // namespace hone
