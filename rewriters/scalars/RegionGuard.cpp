#include "scalars/RegionGuard.h"

#include "hone/analyses/Directives.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone::reuse {

static std::string nameOf(const Base &Memory) {
  return Memory.Variable->getNameAsString();
}

RegionGuard::RegionGuard(Unit &U, Callers &Known, const Body &Code,
                         const FileText &Text, const Construct &Region,
                         const Placement &Data)
    : U(U), Known(Known), Code(Code), Text(Text), Data(Data),
      Ranges(U, Code, Data) {
  this->Region = &Region;
}

/// The tests that \p Memory's sections are not empty, if they can be written.
std::optional<std::vector<std::string>>
RegionGuard::sectionTests(const Base &Memory) const {
  std::vector<std::string> Tests;
  for (const Expr *Length : Data.lengthsOf(Memory)) {
    const auto *Number = dyn_cast<IntegerLiteral>(Length->IgnoreImpCasts());
    if (Number && Number->getLocation().isFileID() &&
        !Number->getValue().isZero())
      continue;
    std::optional<std::string> Spelled = spellOperand(*Length);
    if (!Spelled || *Spelled == "0")
      return std::nullopt;
    Tests.push_back((Length->getBeginLoc() == Length->getEndLoc() &&
                             Length->getBeginLoc().isFileID()
                         ? *Spelled
                         : "(" + *Spelled + ")") +
                    " != 0");
  }
  return Tests;
}

/// The text of an expression in a clause, if the guard may evaluate it too.
std::optional<std::string> RegionGuard::spellOperand(const Expr &Value) const {
  std::optional<Extent> Part = Text.extentOf(Value.getSourceRange());
  if (!Part || Value.HasSideEffects(U.ast()) ||
      !Text.gaps().tokensFrom(Part->Begin).front().InDirective ||
      U.directives()
          .stateChangeIn(
              {Text.locationOf(Part->Begin),
               U.sources().getExpansionLoc(Code.Whole.getBeginLoc())})
          .isValid())
    return std::nullopt;
  return Text[*Part].str();
}

Space RegionGuard::spaceOf(const Base &Memory) const {
  return sectionTests(Memory) ? Data.spaceOf(Memory) : Space::Unstated;
}

// One of the two is written. `restrict` then rules out any way to the same
// memory that is not derived from the pointer, as a fixed parameter is not.
bool RegionGuard::areApartByDeclaration(const Base &A, const Base &B) const {
  auto IsIndependent = [&](const Base &Memory) {
    return Memory.Kind == Base::Object ||
           (isa<ParmVarDecl>(Memory.Variable) &&
            (Memory.Kind == Base::Referee ||
             Code.Uses.isFixed(*Memory.Variable)));
  };
  auto IsRestricted = [](const Base &Memory) {
    return Memory.Kind != Base::Object &&
           Memory.Variable->getType().isRestrictQualified();
  };
  if (A.IsLocal || B.IsLocal ||
      (A.Kind == Base::Object && B.Kind == Base::Object))
    return true;
  // It speaks of host addresses, and two of them can be one on the device.
  if (spaceOf(A) != spaceOf(B) && spaceOf(A) != Space::Host &&
      spaceOf(B) != Space::Host && !(IsRestricted(A) && IsRestricted(B)))
    return false;
  return IsIndependent(A) && IsIndependent(B) &&
         (IsRestricted(A) || IsRestricted(B));
}

bool RegionGuard::areApartInAllCalls(const Base &A, const Base &B) {
  const FunctionDecl &Function = Code.Uses.function();
  auto MemoryOf = [&](const Base &Memory) -> std::optional<NamedMemory> {
    const VarDecl &Variable = *Memory.Variable;
    if (Memory.Kind == Base::Pointee && isa<ParmVarDecl>(Variable) &&
        Code.Uses.isFixed(Variable))
      return NamedMemory{NamedMemory::Parameter, nameOf(Memory)};
    if (Memory.Kind == Base::Object && Variable.isFileVarDecl())
      return NamedMemory{NamedMemory::Global, nameOf(Memory)};
    return std::nullopt;
  };
  return MemoryOf(A) && MemoryOf(B) && Known.mayBeReliedOn(Function) &&
         U.generateIR(/*Symbolic=*/true) &&
         Known.program().areAlwaysApart(U.placeOf(Function.getLocation()),
                                        *MemoryOf(A), *MemoryOf(B));
}

/// What sends a probe to the region's device, if it can be written.
std::optional<std::string> RegionGuard::probeClauses() const {
  std::string Clauses;
  for (auto [Name, Value] : {std::pair("device", Region->Device),
                             std::pair("if", Region->Condition)}) {
    if (!Value)
      continue;
    std::optional<std::string> Spelled = spellOperand(*Value);
    if (!Spelled)
      return std::nullopt;
    Clauses += (Twine(" ") + Name + "(" + *Spelled + ")").str();
  }
  return Clauses;
}

// Translation keeps distinct host bytes distinct. A device address, though, can
// equal what a host address turns into. That storage is on the device before
// the region starts, so a probe in front of the region finds it.
OrDecline<RegionGuard::Method> RegionGuard::methodFor(const Reference &A,
                                                      const Reference &B) {
  const Base &First = *A.At.From, &Second = *B.At.From;
  if (areApartByDeclaration(First, Second))
    return Method::Nothing;
  Space One = spaceOf(First), Other = spaceOf(Second);
  bool IsMixed = One != Space::Host && Other != Space::Host &&
                 (One != Other || One == Space::Unstated);
  for (const Reference *Each : {&A, &B}) {
    if (!Rows.contains(Each))
      Rows.emplace(Each, Ranges.rowsOf(*Each));
    if (const auto *Refused = std::get_if<Decline>(&Rows.at(Each))) {
      if (Refused->Why == Reason::UnboundedAccess &&
          areApartInAllCalls(First, Second))
        return Method::Callers;
      return *Refused;
    }
  }
  if (!IsMixed)
    return Method::Host;
  if (Data.canProbe(First) && Data.canProbe(Second) && probeClauses())
    return Method::HostAndDevice;
  return Decline{Reason::MixedAddresses, U.placeOf(B.Written->getBeginLoc()),
                 "the host cannot tell whether '" + nameOf(First) + "' and '" +
                     nameOf(Second) + "' overlap on the device"};
}

std::optional<Decline> RegionGuard::objectionTo(const Reference &A,
                                                const Reference &B) {
  OrDecline<Method> How = methodFor(A, B);
  auto *Refused = std::get_if<Decline>(&How);
  return Refused ? std::optional(*Refused) : std::nullopt;
}

bool RegionGuard::canAssumePositive(const Polynomial &P) {
  return Ranges.valueOf(P);
}

void RegionGuard::require(const Reference &A, const Reference &B) {
  Method How = std::get<Method>(methodFor(A, B));
  if (How == Method::Nothing)
    return;
  Pair Both(A.At.From, B.At.From);
  if (Pairs.contains({Both.second, Both.first}))
    std::swap(Both.first, Both.second);
  // What all calls show holds for any subscripts.
  if (Method &Chosen = Pairs[Both]; Chosen != Method::Callers)
    Chosen = How;
  if (How != Method::Callers)
    for (const Reference *Each : {&A, &B})
      Tested[Each->At.From].insert(std::get<const Range *>(Rows.at(Each)));
}

void RegionGuard::require(const Temporary &Made) {
  for (const Reference *Other : Made.Apart)
    for (const Reference *Own : Made.uses())
      require(*Own, *Other);
  for (const Polynomial &Each : Made.Positive)
    Positive.insert(Ranges.valueOf(Each));
}

// The ranges hold until a store changes such a variable, and no store within
// them does.
std::optional<Decline> RegionGuard::protectTrusted() {
  for (const Reference *Variable : Code.Trusted)
    for (const Reference &Store : Code.References) {
      if (!Store.Writes)
        continue;
      if (Store.At.From == Variable->At.From)
        return Decline{Reason::MayOverlap};
      if (std::optional<Decline> Refused = objectionTo(Store, *Variable))
        return Refused;
      require(Store, *Variable);
    }
  return std::nullopt;
}

std::string RegionGuard::addressOf(const Base &Memory) const {
  std::string Name = nameInFront(*Memory.Variable);
  if (!isTakenWhole(Memory))
    return Name;
  // A class may have its own `&`.
  return Memory.Variable->getType().getNonReferenceType()->getAsCXXRecordDecl()
             ? "__builtin_addressof(" + Name + ")"
             : "&" + Name;
}

Premises RegionGuard::premises(Configuration Build) {
  Premises Result{std::move(Build)};
  for (const Range *Each : Positive)
    Result.OnEntry.emplace_back(premise::Positive{Each});
  llvm::DenseMap<const Base *, size_t> Numbers;
  for (const auto &[Memory, Parts] : Tested) {
    const Range *All = Ranges.pool().none();
    for (const Range *Each : Parts)
      All = Ranges.pool().make(Range::Either, {All, Each});
    Numbers[Memory] = Result.Memory.size();
    Result.Memory.push_back(
        {.Name = nameOf(*Memory),
         .Address = addressOf(*Memory),
         .Unit = (isTakenWhole(*Memory) ? "sizeof " : "sizeof *") +
                 nameInFront(*Memory->Variable),
         .Indices = All,
         .Kind = spaceOf(*Memory) == Space::Device ? Bytes::DeviceAddress
                                                   : Bytes::Indexed});
    for (const std::string &Test :
         sectionTests(*Memory).value_or(std::vector<std::string>()))
      Result.OnEntry.emplace_back(premise::Holds{Test});
  }
  for (const auto &[Both, How] : Pairs) {
    size_t First = Numbers.lookup(Both.first),
           Second = Numbers.lookup(Both.second);
    if (How == Method::Callers)
      Result.OnEntry.emplace_back(
          premise::ApartInAllCalls{nameOf(*Both.first), nameOf(*Both.second)});
    else
      Result.OnEntry.emplace_back(premise::Apart{First, Second});
    if (How == Method::HostAndDevice)
      Result.OnEntry.emplace_back(
          premise::ApartOnDevice{First, Second, *probeClauses()});
  }
  return Result;
}

Work RegionGuard::workOf(const Node &Part) {
  Work Result;
  for (const Node *Child : Part.Children)
    Result.add(workOf(*Child));
  if (Part.Kind != Node::Loop)
    return Result;
  if (Result.Cost == 0)
    Result.Cost = 3 + Part.EndReference - Part.FirstReference;
  const std::optional<Counter> &Counts = Part.Counts;
  const Range *Count = nullptr;
  if (Counts && Counts->Least && Counts->Most && !Part.IsBrokenOff) {
    Polynomial Room = *Counts->Most - *Counts->Least + 1;
    Count =
        Ranges.valueOf(Room.asNumber() ? Room : Room - Room.coefficientOf({}));
    Result.Cost /=
        Count ? std::abs(double(Counts->step().value_or(FewTrips))) : 1;
  }
  Result.repeat(Count);
  return Result;
}

} // namespace hone::reuse
