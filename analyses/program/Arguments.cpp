// The part of Program that answers rewrites' questions about arguments.

#include "hone/analyses/Program.h"
#include "program/Facts.h"

using namespace llvm;

namespace hone {

using model::Base;
using model::None;

namespace {

/// The pointers of \p Function that the source may spell as \p Named does.
SmallVector<Pointer, 2> pointersFor(const Linked &Program, int Function,
                                    const NamedMemory &Named) {
  SmallVector<Pointer, 2> Found;
  if (Named.Kind == NamedMemory::Global) {
    for (auto [Number, Each] : enumerate(Program.Globals))
      if (Each.Name == Named.Name)
        Found.push_back({None, int(Number)});
    return Found;
  }
  const model::Function &Model = Program.modelOf(Function);
  for (auto [Number, Each] : enumerate(Model.Bases)) {
    bool Fits = Named.Kind == NamedMemory::Parameter &&
                Each.Kind == Base::Parameter && Each.Name == Named.Name;
    if (Named.Kind == NamedMemory::Loaded && Each.Kind == Base::Loaded) {
      // The variable that the text names must still be the one on entry.
      const model::Access &Load = Model.Accesses[Each.Number];
      const Base &Holder = Model.Bases[Load.At.Base];
      Fits = Load.Location == Named.Name && Load.Variable != None &&
             Model.Variables[Load.Variable].Name == Holder.Name &&
             (Holder.Kind == Base::Global ||
              (Holder.Kind == Base::Parameter && Load.At.Subscripts.empty()));
    }
    if (Fits)
      Found.push_back({Function, int(Number)});
  }
  return Found;
}

} // namespace

std::vector<int> Program::definitionsAt(const Place &Where) const {
  std::vector<int> Found;
  for (auto [Number, Each] : enumerate(Facts->Program.Functions))
    if (Each.Model->Where == Where && !Units[Each.Unit].IsDevice)
      Found.push_back(Number);
  return Found;
}

bool Program::areAlwaysApart(const Place &Function, const NamedMemory &A,
                             const NamedMemory &B) {
  std::vector<int> Definitions = definitionsAt(Function);
  return !Definitions.empty() && all_of(Definitions, [&](int Each) {
    SmallVector<Pointer, 2> Firsts = pointersFor(Facts->Program, Each, A),
                            Seconds = pointersFor(Facts->Program, Each, B);
    return !Facts->Program.Functions[Each].IsOpen && !Firsts.empty() &&
           !Seconds.empty() && all_of(Firsts, [&](Pointer First) {
             return all_of(Seconds, [&](Pointer Second) {
               return Facts->Pairs.between(First, Second).isApart();
             });
           });
  });
}

std::optional<Meeting> Program::alwaysMeet(const Place &Function,
                                           StringRef First, StringRef Second,
                                           bool CountsUnseen) {
  const Linked &Code = Facts->Program;
  std::optional<Meeting> Result;
  for (int Number : definitionsAt(Function)) {
    const LinkedFunction &Each = Code.Functions[Number];
    if (CountsUnseen && (Each.IsOpen || Each.IsInlined))
      return std::nullopt;
    for (CallSite Site : Each.Callers) {
      const model::Call &Call = Code.modelOf(Site.Function).Calls[Site.Call];
      size_t I = find(Each.Model->Parameters, First) -
                 Each.Model->Parameters.begin(),
             J = find(Each.Model->Parameters, Second) -
                 Each.Model->Parameters.begin();
      if (std::max(I, J) >=
          std::min(Call.Arguments.size(), Each.Model->Parameters.size()))
        return std::nullopt;
      const model::Address &A = Call.Arguments[I].Pointer,
                           &B = Call.Arguments[J].Pointer;
      std::optional<int64_t> Lead = B.bytes().leadOver(A.bytes());
      Relation Bases =
          A.Base == B.Base
              ? Relation{.Leads = {0}}
              : Facts->Pairs.between(Code.pointerTo(Site.Function, A.Base),
                                     Code.pointerTo(Site.Function, B.Base));
      if (!Lead || A.Base == None || Bases.IsUnknown ||
          Bases.IsSometimesApart || Bases.Leads.empty())
        return std::nullopt;
      Result = Result.value_or(Meeting{Call.Where});
      for (int64_t Further : Bases.Leads)
        Result->Distance =
            std::max(Result->Distance, std::abs(*Lead + Further));
    }
  }
  return Result;
}

} // namespace hone
