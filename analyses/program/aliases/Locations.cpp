#include "program/aliases/Locations.h"

#include "hone/analyses/AccessTable.h"
#include "hone/analyses/Unit.h"
#include "model/LibraryCalls.h"

#include "llvm/Analysis/MemoryLocation.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace hone {
namespace {

class Collector {
public:
  Collector(const Unit &U, Objects &Memory)
      : U(U), Table(U.accesses()), Memory(Memory) {}

  Nesting run(const Function &Function) {
    for (const Instruction &I : instructions(Function))
      add(I);
    addTargets();
    Found.prune();
    return std::move(Found);
  }

private:
  void add(const Instruction &I) {
    if (const auto *Fill = dyn_cast<MemIntrinsic>(&I)) {
      LocationSize Size = MemoryLocation::getForDest(Fill).Size;
      addAccess(Fill->getRawDestUse(), Size, Table.locationOf(I));
      if (const auto *Copy = dyn_cast<MemTransferInst>(Fill))
        addAccess(Copy->getRawSourceUse(), Size, Table.sourceOf(*Copy));
    } else if (const auto *Call = dyn_cast<CallBase>(&I)) {
      addCall(*Call);
    } else if (auto Accessed = MemoryLocation::getOrNone(&I)) {
      addAccess(I.getOperandUse(isa<StoreInst>(I) ? 1 : 0), Accessed->Size,
                Table.locationOf(I));
    }
  }

  void addAccess(const Use &Address, LocationSize Size, const Location &Where) {
    if (Memory.isPromoted(*Address)) {
      // A reference's name means what it refers to.
      if (Where.Root && !Where.Type->isReferenceType())
        record(Found.use(Where), *Address.getUser(), {});
      return;
    }
    SmallVector<Reach, 1> Reached =
        Memory.of(Address, Size.hasValue() && !Size.isScalable()
                               ? std::optional<uint64_t>(Size.getValue())
                               : std::nullopt);
    if (Where.Root || !onlyTemporaries(Reached))
      record(Found.use(Where), *Address.getUser(), Reached);
  }

  void addCall(const CallBase &Call) {
    if (Call.doesNotAccessMemory())
      return;
    std::optional<LibraryCall> Known = libraryCallOf(Call);
    auto IsTouched = [&](unsigned Number) {
      return !Known || Known->useOf(Number) != '-' ||
             (Known->Does == LibraryCall::AllocatesInto && Number == 0);
    };
    SmallVector<Reach> Reached;
    if (!Known)
      Reached.emplace_back();
    for (const Use &Argument : Call.args())
      if (Argument->getType()->isPointerTy() &&
          IsTouched(Argument.getOperandNo()))
        append_range(Reached, Memory.of(Argument, std::nullopt));
    if (!onlyTemporaries(Reached))
      record(Found.useCall(nameOf(Call)), Call, Reached);
  }

  /// Lists what a pointer with several targets is aimed at, even if the
  /// function never spells that.
  void addTargets() {
    std::vector<Reach> Aimed;
    for (AliasNest *Outer : Found.outermost())
      if (Outer->Call.empty() && reachesSeveralObjects(*Outer))
        Outer->forEach(
            [&](const AliasNest &Part) { append_range(Aimed, Part.Reached); });
    for (const Reach &Each : Aimed)
      if (Location Target = locationOf(Each.Object); Target.Root)
        Found.use(Target).Reached.push_back(Each);
  }

  void record(AliasNest &Used, const User &Access, ArrayRef<Reach> Reached) {
    append_range(Used.Reached, Reached);
    if (Place At = U.placeOf(cast<Instruction>(Access)); !At.File.empty())
      Used.Accesses.push_back(std::move(At));
  }

  Location locationOf(int Object) const {
    const Value *Original = Memory.originalOf(Object);
    const clang::VarDecl *Variable =
        Original ? Table.variableOf(*Original) : nullptr;
    if (!Variable)
      return {};
    Location Whole = Location::of(*Variable);
    if (!isa<Argument>(Original) || Whole.Type->getPointeeType().isNull())
      return Whole;
    Whole.Path.push_back({Location::Step::Pointee});
    if (Whole.Type->isReferenceType())
      Whole.Path.back().Index = 0;
    Whole.Type = Whole.Type->getPointeeType();
    return Whole;
  }

  /// Whether all of \p Reached is Clang's own, or literals.
  bool onlyTemporaries(ArrayRef<Reach> Reached) const {
    return all_of(Reached, [&](const Reach &Each) {
      const Value *Original = Memory.originalOf(Each.Object);
      const auto *Global = dyn_cast_or_null<GlobalVariable>(Original);
      return (isa_and_nonnull<AllocaInst>(Original) ||
              (Global && Global->isConstant())) &&
             !Table.variableOf(*Original);
    });
  }

  std::string nameOf(const CallBase &Call) const {
    if (Call.isInlineAsm())
      return "asm";
    if (Intrinsic::ID Builtin = Call.getIntrinsicID())
      return (Intrinsic::getBaseName(Builtin).split('.').second + "()").str();
    if (const Function *Callee = Call.getCalledFunction()) {
      const auto *Source =
          dyn_cast_or_null<clang::NamedDecl>(U.declOf(*Callee));
      return (Source ? Source->getNameAsString() : Callee->getName().str()) +
             "()";
    }
    if (const auto *Load = dyn_cast<LoadInst>(Call.getCalledOperand()))
      if (const Location &Pointer = Table.locationOf(*Load); Pointer.Root)
        return "(*" + Pointer.name() + ")()";
    return "indirect call";
  }

  const Unit &U;
  const AccessTable &Table;
  Objects &Memory;
  Nesting Found;
};

} // namespace

Nesting locationsOf(const Unit &U, const Function &Function, Objects &Memory) {
  return Collector(U, Memory).run(Function);
}

bool reachesSeveralObjects(AliasNest &Outer) {
  SmallDenseSet<int> Seen;
  Outer.forEach([&](const AliasNest &Part) {
    for (const Reach &Each : Part.Reached)
      Seen.insert(Each.Object);
  });
  return Seen.size() > 1;
}

} // namespace hone
