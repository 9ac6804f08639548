#include "region/RegionGuard.h"

#include "hone/analyses/Hazards.h"

#include "hone/analyses/Directives.h"

#include "clang/AST/OpenACCClause.h"
#include "clang/AST/StmtOpenACC.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone::reuse {

RegionGuard::RegionGuard(Unit &U, Callers &Known, Body &Code,
                         const FileText &Text, const Construct &Region,
                         const Placement &Data)
    : U(U), Known(Known), Code(Code), Text(Text), Data(Data) {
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
  // A macro that writes the clause may add parentheses of its own.
  if (!Part)
    Part = Text.extentOf(Value.IgnoreParenImpCasts()->getSourceRange());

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

bool RegionGuard::needsNoTest(const Base &A, const Base &B) const {
  // Nothing from outside leads to these, or nothing can change them.
  auto IsSafe = [&](const Base &Memory) {
    return Memory.Model == model::None ||
           Code.Model.Code.Origins[Memory.Model].IsPrivate;
  };
  if (IsSafe(A) || IsSafe(B) ||
      (A.Kind == Base::Object && B.Kind == Base::Object))
    return true;
  // `restrict` speaks of host addresses, and two can be one on the device.
  if (Region->isOffload() &&
      (!A.Variable || !B.Variable ||
       (spaceOf(A) != spaceOf(B) && spaceOf(A) != Space::Host &&
        spaceOf(B) != Space::Host && !(isRestricted(A) && isRestricted(B)))))
    return false;
  return areApartByDeclaration(A, B, Code.Uses);
}

bool RegionGuard::areApartInAllCalls(const Base &A, const Base &B) {
  const FunctionDecl &Function = Code.Uses.function();
  auto MemoryOf = [&](const Base &Memory) -> std::optional<NamedMemory> {
    if (!Memory.Variable)
      return std::nullopt;
    const VarDecl &Variable = *Memory.Variable;
    if (Memory.Kind == Base::Pointee && isa<ParmVarDecl>(Variable) &&
        Code.Uses.isFixed(Variable))
      return NamedMemory{NamedMemory::Parameter, Memory.Name};
    if (Memory.Kind == Base::Object && Variable.isFileVarDecl())
      return NamedMemory{NamedMemory::Global, Memory.Name};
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

/// Why the host cannot evaluate \p Formulas in front of the region, if so.
std::optional<std::string>
RegionGuard::staleIn(ArrayRef<const Range *> Formulas) {
  for (const Range *Part : partsAndNeedsOf(Formulas)) {
    const Location &Source = Part->Source.Source;
    if (!Source.Root || Data.isCurrent(Source))
      continue;
    if (Part->Op != Range::Scan || !canScanOnDevice(Source))
      return Source.plainName();
  }
  return std::nullopt;
}

// The scan maps the elements as the region does, so it sees the same copy.
bool RegionGuard::canScanOnDevice(const Location &Element) const {
  if (!Region->IsOpenACC || Region->IsDeferred || Element.Path.size() != 1 ||
      !Element.Root->getType()->isPointerType() ||
      !Data.isCurrent(*Element.Root) ||
      Data.spaceOf({Base::Pointee, Element.Root}) != Space::Mapped)
    return false;
  return llvm::none_of(
      cast<OpenACCConstructStmt>(Region->Directive)->clauses(),
      llvm::IsaPred<OpenACCIfClause, OpenACCSelfClause, OpenACCDeviceTypeClause,
                    OpenACCPrivateClause, OpenACCFirstPrivateClause>);
}

const OrDecline<const Buffer *> &RegionGuard::bufferOf(const Base &Memory) {
  auto [Found, IsNew] = Buffers.try_emplace(&Memory);
  if (!IsNew)
    return Found->second;
  const OrDecline<Buffer> &Modelled = Code.Model.bufferOf(Memory.Model);
  if (const auto *Refused = std::get_if<Decline>(&Modelled))
    return Found->second = *Refused;
  const Buffer &Own = std::get<Buffer>(Modelled);
  std::optional<std::string> Stale = staleIn(Own.ranges());
  if (Own.Source.Root
          ? Memory.Kind == Base::Pointee && !Data.isCurrent(Own.Source)
          : !Own.Corners.empty() && !Data.isOnHostAlone())
    Stale = Memory.Name;
  if (Region->isOffload() && !Memory.Variable)
    Stale = Memory.Name;
  if (Stale)
    return Found->second =
               Decline{Reason::StaleOnHost, Own.Where,
                       "the device may have another value of '" + *Stale + "'"};
  if (Own.Unbounded)
    return Found->second = Decline{Reason::UnboundedAccess,
                                   Own.Unbounded->Where, Own.Unbounded->Text};
  return Found->second = &Own;
}

// Translation keeps distinct host bytes distinct. A device address, though, can
// equal what a host address turns into. That storage is on the device before
// the region starts, so a probe in front of the region finds it.
OrDecline<RegionGuard::Method> RegionGuard::methodFor(const Base &First,
                                                      const Base &Second) {
  if (&First == &Second
          ? First.Model == model::None ||
                Code.Model.Code.Origins[First.Model].Rows == model::None
          : needsNoTest(First, Second))
    return Method::Nothing;
  for (const Base *Each : {&First, &Second})
    if (const auto *Refused = std::get_if<Decline>(&bufferOf(*Each))) {
      if (Refused->Why == Reason::UnboundedAccess &&
          areApartInAllCalls(First, Second))
        return Method::Callers;
      return *Refused;
    }
  Space One = spaceOf(First), Other = spaceOf(Second);
  if (One == Space::Host || Other == Space::Host ||
      (One == Other && One != Space::Unstated))
    return Method::Host;
  if (Data.canProbe(First) && Data.canProbe(Second) && probeClauses())
    return Method::HostAndDevice;
  return Decline{Reason::MixedAddresses,
                 std::get<const Buffer *>(bufferOf(Second))->Where,
                 "the host cannot tell whether '" + First.Name + "' and '" +
                     Second.Name + "' overlap on the device"};
}

std::optional<Decline> RegionGuard::objectionTo(const Base &A, const Base &B) {
  OrDecline<Method> How = methodFor(A, B);
  auto *Refused = std::get_if<Decline>(&How);
  return Refused ? std::optional(*Refused) : std::nullopt;
}

bool RegionGuard::canAssumePositive(const Polynomial &P) {
  const Range *Value = Code.Model.onEntry(P);
  return Value && !staleIn(Value);
}

void RegionGuard::require(const Base &A, const Base &B) {
  Method How = std::get<Method>(methodFor(A, B));
  if (How == Method::Nothing)
    return;
  Pairs.try_emplace(Pairs.contains({&B, &A}) ? Pair(&B, &A) : Pair(&A, &B),
                    How);
  if (How != Method::Callers)
    Tested.insert_range(std::array{&A, &B});
}

void RegionGuard::requirePositive(const Polynomial &P) {
  Positive.insert(Code.Model.onEntry(P));
}

/// The bases that must lie apart for \p Loads to be steady.
OrDecline<std::vector<RegionGuard::Pair>>
RegionGuard::pairsFor(ArrayRef<int> Loads) {
  const Settled &Model = Code.Model.Code;
  llvm::SetVector<const Base *> Holders;
  for (int Load : Loads)
    if (const model::Address &At = Model.Model.Accesses[Load].At;
        !Model.isPrivate(At))
      Holders.insert(&Code.baseFor(At.Base));
  std::vector<Pair> Needed;
  if (Holders.empty())
    return Needed;
  if (std::optional<Decline> Hazard =
          Code.Synchronises ? Code.Synchronises : firstHazardIn(Model))
    return *Hazard;
  for (int Written : Code.Model.written()) {
    if (!Model.Origins[Written].IsFixed)
      return std::get<Decline>(Code.Model.bufferOf(Written));
    for (const Base *Read : Holders) {
      if (Read->IsPrivate)
        return Decline{Reason::Synchronisation,
                       U.placeOf(Code.Whole.getBeginLoc()),
                       "each thread has its own '" + Read->Name + "'"};
      if (std::optional<Decline> Refused =
              objectionTo(Code.baseFor(Written), *Read))
        return *Refused;
      Needed.emplace_back(&Code.baseFor(Written), Read);
    }
  }
  return Needed;
}

std::optional<Decline> RegionGuard::objectionToProtecting(ArrayRef<int> Loads) {
  OrDecline<std::vector<Pair>> Needed = pairsFor(Loads);
  auto *Refused = std::get_if<Decline>(&Needed);
  return Refused ? std::optional(*Refused) : std::nullopt;
}

std::optional<Decline> RegionGuard::protect(ArrayRef<int> Loads) {
  OrDecline<std::vector<Pair>> Needed = pairsFor(Loads);
  if (auto *Refused = std::get_if<Decline>(&Needed))
    return *Refused;
  for (auto [Written, Read] : std::get<0>(Needed))
    require(*Written, *Read);
  return std::nullopt;
}

Premises RegionGuard::premises() {
  Premises Result;
  for (const Range *Each : Positive)
    Result.OnEntry.emplace_back(premise::Positive{Each});
  llvm::DenseMap<const Base *, size_t> Numbers;
  for (const Base *Memory : Tested) {
    const Buffer &Own = *std::get<const Buffer *>(bufferOf(*Memory));
    Numbers[Memory] = Result.Memory.size();
    Result.Memory.push_back(Bytes::of(Own, spaceOf(*Memory) == Space::Device
                                               ? Bytes::DeviceAddress
                                               : Bytes::Indexed));
    for (const std::string &Test : Own.Layout)
      Result.assume({Assumption::Holds, Test});
    for (const std::string &Test :
         sectionTests(*Memory).value_or(std::vector<std::string>()))
      Result.OnEntry.emplace_back(premise::Holds{Test});
  }
  Result.ScansOnDevice = Region->isOffload();
  bool HasRows = false;
  for (const auto &[Both, How] : Pairs) {
    size_t First = Numbers.lookup(Both.first),
           Second = Numbers.lookup(Both.second);
    if (How == Method::Callers)
      Result.OnEntry.emplace_back(
          premise::ApartInAllCalls{Both.first->Name, Both.second->Name});
    else if (Result.Memory[First].RowNumbers ||
             Result.Memory[Second].RowNumbers)
      HasRows = true;
    else
      Result.OnEntry.emplace_back(premise::Apart{First, Second});
    if (How == Method::HostAndDevice)
      Result.OnEntry.emplace_back(
          premise::ApartOnDevice{First, Second, *probeClauses()});
  }
  if (HasRows)
    Result.OnEntry.emplace_back(premise::RowsApart{});
  return Result;
}

Work RegionGuard::work(const Premises &Needs) {
  Work Effort = Code.Model.work(Needs.ranges());
  for (const Range *&Each : Effort.Trips)
    if (staleIn(Each)) {
      Each = nullptr;
      Effort.Cost *= FewTrips;
    }
  llvm::erase(Effort.Trips, nullptr);
  return Effort;
}

} // namespace hone::reuse
