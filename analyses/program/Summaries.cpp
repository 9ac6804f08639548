#include "program/Summaries.h"

using namespace llvm;

namespace hone {

using model::Base;
using model::None;

namespace {

constexpr size_t TooMany = size_t(1) << 30;

class Summariser {
public:
  Summariser(const Linked &Program, const PointsTo &Aims)
      : Program(Program), Aims(Aims), All(Program.Functions.size()) {}

  std::vector<Summary> run() {
    for (size_t Function = 0; Function < All.size(); ++Function) {
      addOwnSteps(Function);
      measure(Function);
    }
    for (bool Changed = true; std::exchange(Changed, false);)
      for (int Function : CalleesFirst)
        Changed |= addCallees(Function);
    return std::move(All);
  }

private:
  void add(int Function, int Number, Effect Made, Summary::Example Example) {
    for (Pointer Source : Program.sourcesOf(Function, Number)) {
      // Memory that the call makes matters only once a pointer to it is passed
      // on, and doing that is an effect in itself.
      Base::BaseKind Kind = Aims.kindOf(Source);
      if (is_contained({Base::Null, Base::Local, Base::Allocation}, Kind))
        continue;
      Made.Through =
          Kind == Base::Global || Kind == Base::Parameter
              ? Source
              : Alike.try_emplace(Aims.targetsOf(Source), Source).first->second;
      All[Function].Effects.try_emplace(Made, Example);
    }
  }

  void addOwnSteps(int Function) {
    const model::Function &Model = Program.modelOf(Function);
    for (const model::Access &Each : Model.Accesses)
      for (bool Writes : {false, true})
        if (Writes ? Each.Writes : Each.Reads)
          add(Function, Each.At.Base, {{}, Writes, Each.IsShared, Each.Type},
              {Function, &Each});
    for (const model::Event &Each : Model.Events)
      if (Program.happens(Each))
        All[Function].Events.try_emplace(Each.Kind, &Each);
    for (auto [Call, Callees] :
         zip(Model.Calls, Program.Functions[Function].Callees))
      if (Callees.empty() && !All[Function].UnknownCall)
        All[Function].UnknownCall = &Call;
  }

  size_t measure(int Function) {
    size_t &Size = All[Function].Size;
    if (Size)
      return Size;
    Size = TooMany;
    const model::Function &Model = Program.modelOf(Function);
    size_t Sum =
        1 + Model.Accesses.size() + Model.Loops.size() + Model.Calls.size();
    for (const std::vector<int> &Callees : Program.Functions[Function].Callees)
      for (int Each : Callees)
        Sum += measure(Each);
    CalleesFirst.push_back(Function);
    return Size = std::min(Sum, TooMany);
  }

  bool addCallees(int Function) {
    Summary &Own = All[Function];
    auto Extent = [&] {
      return Own.Effects.size() + Own.Events.size() + bool(Own.UnknownCall);
    };
    size_t Before = Extent();
    for (auto [Call, Callees] : zip(Program.modelOf(Function).Calls,
                                    Program.Functions[Function].Callees))
      for (int Callee : Callees) {
        const Summary &Inner = All[Callee];
        for (const auto &[Each, Example] : Inner.Effects) {
          if (Aims.kindOf(Each.Through) != Base::Parameter) {
            Own.Effects.try_emplace(Each, Example);
            continue;
          }
          size_t Number =
              Program.modelOf(Callee).Bases[Each.Through.Base].Number;
          add(Function,
              Number < Call.Arguments.size()
                  ? Call.Arguments[Number].Pointer.Base
                  : None,
              Each, Example);
        }
        if (Callee != Function)
          Own.Events.insert(Inner.Events.begin(), Inner.Events.end());
        Own.UnknownCall = Own.UnknownCall ? Own.UnknownCall : Inner.UnknownCall;
      }
    return Extent() != Before;
  }

  const Linked &Program;
  const PointsTo &Aims;
  std::vector<Summary> All;
  std::vector<int> CalleesFirst;
  /// One pointer stands for all that have the same targets.
  std::map<PointsTo::Targets, Pointer> Alike;
};

} // namespace

std::vector<Summary> summarise(const Linked &Program, const PointsTo &Aims) {
  return Summariser(Program, Aims).run();
}

} // namespace hone
