#include "hone/analyses/Settled.h"

#include "hone/analyses/Unit.h"

using namespace llvm;

namespace hone {

using model::Address;
using model::Base;
using model::None;
using model::Term;

namespace {

/// No array has so many elements, and no size below this wraps.
constexpr IntegerType SizeType{48, false};

/// The loads from which some polynomials and bases are computed.
class LoadFinder {
public:
  explicit LoadFinder(const model::Function &Model)
      : Model(Model), SeenTerms(Model.Terms.size()),
        SeenBases(Model.Bases.size()), SeenConditions(Model.Conditions.size()) {
  }

  void add(const Polynomial &P) {
    for (AtomId Id : P.atoms()) {
      if (SeenTerms[Id])
        continue;
      SeenTerms.set(Id);
      const Term &Each = Model.Terms[Id];
      if (Each.Kind == Term::Load)
        Found.insert(Each.Number);
      if (Each.Kind == Term::Address)
        addBase(Each.Number);
      for (const Polynomial &Operand : Each.Operands)
        add(Operand);
      add(Each.Goes.Next);
    }
  }

  void addBase(int Number) {
    if (Number == None || SeenBases[Number])
      return;
    SeenBases.set(Number);
    const Base &Each = Model.Bases[Number];
    if (Each.Kind == Base::Loaded)
      Found.insert(Each.Number);
    add(Each.Lead);
    for (int Candidate : Each.Candidates)
      addBase(Candidate);
  }

  void addCondition(int Number) {
    if (Number == None || SeenConditions[Number])
      return;
    SeenConditions.set(Number);
    add(Model.Conditions[Number].Value);
    addCondition(Model.Conditions[Number].Left);
    addCondition(Model.Conditions[Number].Right);
  }

  DenseSet<int> Found;

private:
  const model::Function &Model;
  BitVector SeenTerms, SeenBases, SeenConditions;
};

} // namespace

class Settled::Settler {
public:
  Settler(Settled &Result, Trust Given, const DenseSet<int> &Excluded)
      : Result(Result), Raw(Result.Code.Model), Given(Given),
        Excluded(Excluded), Values(Raw.Terms.size()), Starts(Raw.Bases.size()) {
    Result.Model = Raw;
    Result.Model.Terms.clear();
    Result.Terms = {};
    Result.Origins.assign(Raw.Bases.size(), {});
    Result.Steady.clear();
    LoadFinder Search(Raw);
    for (const model::Access &Each : Raw.Accesses) {
      Search.add(Each.At.bytes() + Each.Size.value_or(0));
      Search.addBase(Each.At.Base);
    }
    for (const model::Loop &Each : Raw.Loops)
      Search.addCondition(Each.Continues);
    Steering = Search.Found;
    for (size_t Number = 0; Number < Raw.Conditions.size(); ++Number)
      Search.addCondition(Number);
    ReliedOn = std::move(Search.Found);
  }

  void run() {
    model::Function &Model = Result.Model;
    for (size_t Number = 0; Number < Raw.Accesses.size(); ++Number) {
      isSteady(Number);
      model::Access &Each = Model.Accesses[Number];
      Each.At = settle(Each.At);
      Each.Stored = settle(Each.Stored);
      if (Each.Size)
        Each.Size = settle(*Each.Size);
    }
    for (model::Condition &Each : Model.Conditions) {
      Each.Value = settle(Each.Value);
      Each.Compared = settle(Each.Compared);
    }
    for (model::Anchor &Each : Model.Anchors) {
      Each.Value = settle(Each.Value);
      Each.Target = settle(Each.Target);
    }
    for (auto &[Value, Name] : Model.Names)
      Value = settle(Value);
    for (size_t Number = 0; Number < Raw.Bases.size(); ++Number)
      if (Raw.Bases[Number].Kind == Base::Merged)
        settleMerge(Number);
    for (size_t Done = 0; Done < Counters.size(); ++Done) {
      auto [Old, New] = Counters[Done];
      Term::Course Goes = Raw.Terms[Old].Goes;
      Goes.Next = settle(Goes.Next);
      if (Goes.Step)
        Goes.Step = settle(*Goes.Step);
      Result.Terms.annotate(New).Goes = std::move(Goes);
    }
    findRows();
  }

private:
  Polynomial settle(const Polynomial &P) {
    return P.substitute([&](AtomId Id) {
      if (!Values[Id]) {
        Polynomial Derived = derive(Id);
        Values[Id] = Derived.isExact()
                         ? Derived
                         : Result.Terms.add({.Loop = Raw.Terms[Id].Loop});
      }
      return *Values[Id];
    });
  }

  Address settle(const Address &At) {
    if (At.Base == None)
      return At;
    Address Made = startOf(At.Base);
    Made.Offset = Made.Offset + settle(At.Offset);
    for (const model::Subscript &Each : At.Subscripts) {
      Made.Subscripts.push_back(
          {settle(Each.Stride),
           Result.Terms.withoutWideWraps(settle(Each.Index))});
      if (Each.Extent)
        Made.Subscripts.back().Extent = settle(*Each.Extent);
    }
    return Made;
  }

  void settleMerge(int Number) {
    Polynomial Lead = settle(Raw.Bases[Number].Lead);
    std::vector<int> Candidates;
    for (int Each : Raw.Bases[Number].Candidates) {
      Address Start = startOf(Each);
      Candidates.push_back(Start.Base);
      if (!Start.Subscripts.empty())
        Lead = Polynomial::inexact();
    }
    Result.Model.Bases[Number].Lead = std::move(Lead);
    Result.Model.Bases[Number].Candidates = std::move(Candidates);
  }

  Polynomial derive(AtomId Id) {
    Term Made = Raw.Terms[Id];
    if (Made.Kind == Term::Address)
      return identityOf(startOf(Made.Number));
    if (Made.Kind == Term::Load && isSteady(Made.Number))
      return steadyValueOf(Made);
    for (Polynomial &Each : Made.Operands)
      Each = settle(Each);
    if (!is_contained({Term::Opaque, Term::Counter, Term::Choice}, Made.Kind))
      return Result.Terms.intern(std::move(Made));
    Polynomial New = Result.Terms.add(std::move(Made));
    if (Raw.Terms[Id].Kind == Term::Counter)
      Counters.emplace_back(Id, *New.asAtom());
    return New;
  }

  /// Loads may read one integer as signed and as unsigned.
  Polynomial steadyValueOf(const Term &Load) {
    const Read &Own = Result.Steady.at(Load.Number);
    Term Made{Term::Steady, {Own.From}, Load.Type, Load.Number};
    Made.Operation = Load.Operation;
    Made.Name = Load.Name;
    if (!Load.Type.Bits)
      return Result.Terms.intern(Made);
    Made.Type.Signed = !Own.Source.Root ||
                       !Own.Source.Type->isUnsignedIntegerOrEnumerationType();
    if (endsWith(Own.Source, Location::Step::Size))
      Made.Type = SizeType;
    return Result.Terms.wrap(Result.Terms.intern(Made), Load.Type);
  }

  static bool endsWith(const Location &Source, Location::Step::StepKind Kind) {
    return !Source.Path.empty() && Source.Path.back().Kind == Kind;
  }

  Polynomial identityOf(const Address &At) {
    auto [Known, IsNew] = Identities.try_emplace(At.Base);
    const Base &Own = Result.Model.Bases[At.Base];
    if (IsNew && Own.Kind != Base::Null) {
      Term Made{.Kind = Term::Address, .Number = At.Base};
      if (!Result.Origins[At.Base].IsFixed)
        Made = {.Loop = Own.Loop};
      else if (Own.Kind == Base::Loaded)
        Made.Operands = {Sources.at(At.Base)};
      Known->second = Result.Terms.add(std::move(Made));
    }
    return Known->second + At.bytes();
  }

  Address startOf(int Number) {
    if (Starts[Number])
      return *Starts[Number];
    const Base &Own = Raw.Bases[Number];
    const Excerpt::Root &Root = Result.Code.Roots[Number];
    Result.Origins[Number].IsPrivate = Root.IsPrivate;
    if (Root.Kind != Excerpt::Root::Unknown)
      Result.Origins[Number] = {true, Root.IsPrivate,
                                Root.Kind == Excerpt::Root::Variable,
                                Location::of(*Root.Named)};
    Address Start{Number};
    if (Own.Kind == Base::Loaded && isSteady(Own.Number))
      Start = startOfSteady(Number, Result.Steady.at(Own.Number));
    return *(Starts[Number] = Start);
  }

  /// A vector's end is its start plus its size, which a guard can ask for.
  Address startOfSteady(int Number, Read Own) {
    Address Start;
    if (endsWith(Own.Source, Location::Step::End) &&
        Own.Source.Type->getPointeeType()->isConstantSizeType()) {
      const clang::ASTContext &AST = Result.Code.U.ast();
      Start.Subscripts.push_back(
          {AST.getTypeSizeInChars(Own.Source.Type->getPointeeType())
               .getQuantity(),
           Result.Terms.intern({Term::Steady,
                                {Own.From},
                                SizeType,
                                Raw.Bases[Number].Number})});
      Own.From = Own.From - sizeof(uint64_t);
      Own.Source.Path.back().Kind = Location::Step::Data;
    }
    auto [First, IsNew] = Bases.try_emplace(Own.From, Number);
    if (IsNew) {
      Sources[Number] = Own.From;
      Result.Origins[Number] = {.IsFixed = true, .Source = Own.Source};
    }
    Start.Base = First->second;
    return Start;
  }

  bool isSteady(int Number) {
    if (!Judged.insert(Number).second)
      return Result.Steady.contains(Number);
    const model::Access &Load = Raw.Accesses[Number];
    if (Excluded.contains(Number) || Load.Writes || Load.IsShared ||
        !Load.Size || !Load.Size->asNumber() || Load.At.Base == None)
      return false;
    Address At = settle(Load.At);
    const Origin &Holder = Result.Origins[At.Base];
    bool IsCopy =
        Raw.Bases[At.Base].Kind == Base::Local ||
        (Holder.IsPrivate &&
         isa_and_present<clang::ImplicitParamDecl>(Holder.Source.Root));
    // A guard on the host cannot read the device's memory.
    if (!Holder.IsFixed || (Given == Trust::Nothing && !Holder.IsPrivate) ||
        (Result.Code.U.side() == Side::Device && !IsCopy))
      return false;
    Polynomial From = identityOf(At);
    if (!From.isExact() ||
        (!Result.isInvariant(From) &&
         (Given != Trust::Tables || !Steering.contains(Number))))
      return false;
    Result.Steady[Number] = {From, locate(Holder, At, *Load.Size->asNumber()),
                             ReliedOn.contains(Number)};
    return true;
  }

  /// Has no root unless it is just what is read.
  Location locate(const Origin &Holder, const Address &At, int64_t Size) const {
    Polynomial Offset = At.Offset;
    SmallVector<int64_t> Strides;
    for (const model::Subscript &Each : At.Subscripts) {
      if (!Each.Stride.asNumber())
        return {};
      if (Each.Index.asNumber())
        Offset = Offset + Each.Stride * Each.Index;
      else
        Strides.push_back(*Each.Stride.asNumber());
    }
    if (!Offset.asNumber() || Size == 0 || *Offset.asNumber() % Size != 0)
      return {};
    Location Found =
        Holder.Source.at(!Holder.IsVariable, *Offset.asNumber(), Strides, Size);
    if (!Found.Root)
      return {};
    bool IsWhole = Found.Type->isReferenceType()
                       ? Size == sizeof(uint64_t)
                       : Found.Type->isScalarType() &&
                             Result.Code.U.ast()
                                     .getTypeSizeInChars(Found.Type)
                                     .getQuantity() == Size;
    return IsWhole ? Found : Location();
  }

  /// Groups the pointers that come from one table.
  void findRows() {
    struct Table {
      Polynomial Stride;
      int First;
    };
    std::map<std::pair<int, Polynomial>, Table> Tables;
    for (bool Varying : {true, false})
      for (const auto &[Number, From] : Sources) {
        const Address &At = Result.Model.Accesses[Raw.Bases[Number].Number].At;
        if (At.Subscripts.size() > 1)
          continue;
        model::Subscript Own =
            At.Subscripts.empty() ? model::Subscript() : At.Subscripts[0];
        if (Own.Index.asNumber().has_value() == Varying)
          continue;
        std::pair Key(At.Base, From - identityOf({At.Base, At.Subscripts}));
        auto Known = Varying ? Tables.try_emplace(Key, Own.Stride, Number).first
                             : Tables.find(Key);
        if (Known == Tables.end() ||
            (Own.Index != 0 && Own.Stride != Known->second.Stride))
          continue;
        Result.Origins[Number].Rows = Known->second.First;
        Result.Origins[Number].Row = Own.Index;
      }
  }

  Settled &Result;
  const model::Function &Raw;
  Trust Given;
  const DenseSet<int> &Excluded;
  DenseSet<int> Steering, ReliedOn, Judged;
  std::vector<std::optional<Polynomial>> Values;
  std::vector<std::optional<Address>> Starts;
  std::map<Polynomial, int> Bases; ///< By the address that they are read from.
  std::map<int, Polynomial> Sources, Identities;
  std::vector<std::pair<AtomId, AtomId>> Counters;
};

static void addActions(Settled &Result, ArrayRef<model::Step> Steps, int Loop) {
  for (const model::Step &Each : Steps) {
    Result.Actions.push_back({Each, Loop});
    if (Each.Kind != model::Step::Loop)
      continue;
    Result.LoopStarts[Each.Number] = {Loop, Each.Guard};
    addActions(Result, Result.Code.Model.Loops[Each.Number].Steps, Each.Number);
  }
}

static bool mayOverlap(const model::Access &A, const model::Access &B) {
  auto First = A.span(), Second = B.span();
  return A.At.Base != B.At.Base || !First || !Second ||
         (First->first < Second->second && Second->first < First->second);
}

Settled::Settled(const Excerpt &Code, Trust Given) : Code(Code) {
  LoopStarts.resize(Code.Model.Loops.size());
  addActions(*this, Code.Model.Steps, None);
  for (auto [Number, Each] : enumerate(Code.Model.Anchors))
    AnchorNumbers.try_emplace(Each.Number, Number);

  // What comes before the end of the program, or a throw, is not affected.
  DenseSet<int> Excluded;
  std::vector<int> Writes;
  for (const Action &Each : Actions)
    if (Each.Kind == model::Step::Access && Each.IsFinal)
      Excluded.insert(Each.Number);
    else if (Each.Kind == model::Step::Access)
      Writes.push_back(Each.Number);
    else if (!Each.IsFinal && (Each.Kind == model::Step::Call ||
                               (Each.Kind == model::Step::Event &&
                                Code.Model.Events[Each.Number].Kind ==
                                    model::Event::Synchronises)))
      Given = Trust::Nothing;
  erase_if(Writes, [&](int Each) { return !Code.Model.Accesses[Each].Writes; });

  // Every load is steady until a write through its own base says otherwise.
  for (bool Changed = true; std::exchange(Changed, false);) {
    Settler(*this, Given, Excluded).run();
    std::map<int, std::vector<int>> ByBuffer;
    for (int Each : Writes)
      for (int Buffer : buffersOf(Model.Accesses[Each].At))
        ByBuffer[Buffer].push_back(Each);
    for (int Load : make_first_range(Steady))
      if (any_of(
              ByBuffer[bufferOf(Model.Accesses[Load].At.Base)], [&](int Write) {
                return mayOverlap(Model.Accesses[Load], Model.Accesses[Write]);
              }))
        Changed = Excluded.insert(Load).second;
  }
}

const model::Anchor *Settled::anchorAt(const clang::Stmt &S,
                                       Anchors::Part Which) const {
  int Number = Code.U.anchors().numberOf(S, Which);
  auto Known = AnchorNumbers.find(Number);
  return Known == AnchorNumbers.end() ? nullptr : &Model.Anchors[Known->second];
}

int Settled::baseOf(const clang::VarDecl &Variable) const {
  for (auto [Number, Each] : enumerate(Origins))
    if (const clang::VarDecl *Named =
            Each.Source.Root ? Each.Source.variable() : nullptr;
        Named && Named->getCanonicalDecl() == &Variable &&
        (Each.IsVariable || Each.Source.Type->isReferenceType()))
      return Number;
  return None;
}

SmallVector<int, 2> Settled::buffersOf(const Address &At) const {
  if (Model.Bases[At.Base].Kind != Base::Merged)
    return {bufferOf(At.Base)};
  SmallVector<int, 2> Found;
  for (int Each : Model.Bases[At.Base].Candidates)
    if (!is_contained(Found, bufferOf(Each)))
      Found.push_back(bufferOf(Each));
  return Found;
}

bool Settled::isPrivate(const Address &At) const {
  return all_of(buffersOf(At),
                [&](int Each) { return Origins[Each].IsPrivate; });
}

bool Settled::isInvariant(const Polynomial &P) const {
  return P.isExact() && !Terms.mentions(P, [&](AtomId Id) {
    const Term &Each = Terms[Id];
    return is_contained({Term::Opaque, Term::Load, Term::Counter, Term::Choice},
                        Each.Kind) ||
           (Each.Kind == Term::Geometry &&
            StringRef(Each.Name).contains("Idx"));
  });
}

bool Settled::isWithin(int Loop, int Outer) const {
  while (Loop != None && Loop != Outer)
    Loop = Model.Loops[Loop].Parent;
  return Loop == Outer;
}

bool Settled::variesIn(const Polynomial &P, int Loop) const {
  return !P.isExact() || Terms.mentions(P, [&](AtomId Id) {
    return Terms[Id].Loop != None && isWithin(Terms[Id].Loop, Loop);
  });
}

} // namespace hone
