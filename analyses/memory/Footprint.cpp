#include "hone/analyses/Footprint.h"

#include "hone/analyses/AccessTable.h"
#include "memory/Bounds.h"
#include "memory/Effects.h"
#include "memory/Trips.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace hone {
namespace {

using AccessList = SmallVector<const MemoryOperand *>;

/// The calls that are left after inlining go to the C library.
bool maySetErrno(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && !isa<IntrinsicInst>(I) && !Call->onlyReadsMemory() &&
         !Call->doesNotReturn();
}

class FootprintBuilder {
public:
  FootprintBuilder(const Unit &U, const Flattened &Function)
      : U(U), Function(Function), Dominators(*Function.Body), Loops(Dominators),
        Pointers(U, Function, /*IsGuarded=*/true),
        Known(U, Function, Pointers, Dominators, Loops, *Result.Pool),
        Branches(Known, Dominators),
        Limits(Known, Branches, Loops, *Result.Pool) {}

  OrDecline<Footprint> build() {
    Effects Other(U, Function, Pointers);
    if (Other.obstacle())
      return *Other.obstacle();

    MapVector<const Origin *, AccessList> ByOrigin;
    for (const MemoryOperand &Operand : Pointers.operands())
      for (const Origin *Base : Pointers.originsOf(*Operand.Address)) {
        if (Base->Kind == Origin::Unknown)
          return untraceable(Operand, *Base);
        if (Base->Kind != Origin::Private)
          ByOrigin[Base].push_back(&Operand);
      }
    for (const auto &[Base, Accesses] : ByOrigin) {
      Region &Added = Result.Regions.emplace_back(regionOf(*Base, Accesses));
      Added.Shared = Other.sharing(Accesses, Added.Name);
    }
    stable_sort(Result.Regions, [](const Region &A, const Region &B) {
      auto Position = [](const Region &R) {
        return R.Parameter ? R.Parameter->getFunctionScopeIndex() : UINT_MAX;
      };
      return Position(A) < Position(B);
    });
    noteLayouts();
    append_range(Result.Variables, Known.variablesRead());
    Result.IgnoredIndices = Other.ignoredIndices();
    if (U.side() == Side::Host)
      estimateWork();
    Result.MaySetErrno = U.side() == Side::Host &&
                         any_of(instructions(*Function.Body), maySetErrno);
    return std::move(Result);
  }

private:
  /// The estimate must need no name that the guard does not.
  void estimateWork() {
    std::vector<const Range *> Named = partsOf(to_vector_of<const Range *>(
        map_range(Result.Regions, std::mem_fn(&Region::Offsets))));
    Result.Effort = workOf(Known, Loops, *Result.Pool, [&](const Range &Given) {
      return Given.Source.Named || is_contained(Named, &Given) ||
             any_of(Function.Source->parameters(), [&](const auto *Each) {
               return Each->getName() == Given.Source.Spelling;
             });
    });
  }

  Decline untraceable(const MemoryOperand &Operand, const Origin &Base) const {
    Place Where = U.placeOf(*Operand.Access);
    const auto *Load = dyn_cast<LoadInst>(Base.IR);
    if (Load && U.accesses().locationOf(*Load).Root)
      return {Reason::IndirectPointer, Where,
              "'" + U.accesses().locationOf(*Load).name() +
                  "' is a pointer in memory and may point into an argument"};
    return {Reason::IndirectPointer, Where,
            "the access to '" +
                U.accesses().locationOf(*Operand.Access).name() +
                "' cannot be traced to a parameter"};
  }

  Region regionOf(const Origin &Base, const AccessList &Accesses) {
    Region Made{.Name = Base.Source.name(),
                .Address = Base.address(),
                .IsVariable = Base.Kind == Origin::Variable};
    for (const MemoryOperand *Operand : Accesses) {
      Made.Read |= Operand->Reads;
      Made.Written |= Operand->Writes;
    }
    const auto *Parameter = dyn_cast<clang::ParmVarDecl>(Base.Source.Root);
    if (!Parameter)
      Result.Variables.push_back(Base.Source.Root);
    else if (Base.Source.Path.empty())
      Made.Parameter = Parameter;
    else if (Base.Source.Path.size() == 1 &&
             Parameter->getType()->isRecordType())
      std::tie(Made.Holder, Made.Member) =
          std::pair(Parameter, Base.Source.Path.front().Field);

    if (Made.IsVariable) {
      Made.Unit = "sizeof " + Base.Source.name(/*Qualified=*/true);
      Made.Offsets = Result.Pool->number(0);
      return Made;
    }
    Made.Unit = Base.CountsElements ? Base.sizeAt(Base.levels().size()) : "1";
    Made.Offsets =
        offsetsOf(Base, Accesses, /*AsAddresses=*/true, Made.Unbounded);
    // A bound on one side only is of use, but a huge offset may wrap around.
    if (Made.Unbounded)
      Made.Offsets =
          offsetsOf(Base, Accesses, /*AsAddresses=*/false, Made.Unbounded);
    return Made;
  }

  /// Accesses that differ by a number, as in a stencil, share one formula.
  const Range *offsetsOf(const Origin &Base, const AccessList &Accesses,
                         bool AsAddresses, std::optional<Message> &Unbounded) {
    struct Group {
      Polynomial Common;
      const Facts *Holding;
      hone_range Spread;
      const MemoryOperand *First;
    };
    std::vector<Group> Groups;
    for (const MemoryOperand *Operand : Accesses) {
      Polynomial Offset = Known.of(*Operand->Address, true);
      if (AsAddresses)
        Offset = Limits.asAddress(Offset);
      int64_t Number = Offset.coefficientOf({});
      int64_t Size = Base.CountsElements || !Operand->Type
                         ? 1
                         : Operand->Access->getDataLayout()
                               .getTypeStoreSize(Operand->Type)
                               .getKnownMinValue();
      Group Made{Offset - Number, &Branches.at(*Operand->Access->getParent()),
                 hone_span(Number, Number + Size - 1), Operand};
      auto Same = find_if(Groups, [&](const Group &G) {
        return G.Common == Made.Common && *G.Holding == *Made.Holding &&
               G.First->Length == Operand->Length;
      });
      if (Same == Groups.end())
        Groups.push_back(std::move(Made));
      else
        Same->Spread = hone_either(Same->Spread, Made.Spread);
    }

    RangePool &Pool = *Result.Pool;
    SetVector<const Range *> Parts;
    for (const Group &Each : Groups) {
      bool IsPoint = Each.Spread.lo_ == Each.Spread.hi_;
      const Range *Part =
          IsPoint
              ? Limits.of(Each.Common + Each.Spread.lo_, *Each.Holding)
              : Pool.make(Range::Add, {Limits.of(Each.Common, *Each.Holding),
                                       Pool.span(Each.Spread)});
      if (const Value *Length = Each.First->Length)
        Part = Pool.make(Range::Add,
                         {Part, Pool.make(Range::Below,
                                          {Pool.span(hone_from(hone_signed(0))),
                                           Limits.of(Known.of(*Length, false),
                                                     *Each.Holding)})});
      if (!Part->isBounded() && !Unbounded)
        Unbounded = {U.placeOf(*Each.First->Access),
                     "the offset of this access to '" + Base.Source.name() +
                         "' has no bound on entry"};
      Parts.insert(Part);
    }
    const Range *All = Pool.none();
    for (const Range *Part : Parts)
      All = Pool.make(Range::Either, {All, Part});
    return All;
  }

  /// Offsets in bytes have the sizes of today's types in them.
  void noteLayouts() {
    for (const Origin &Base : Pointers.origins()) {
      if (Base.Kind != Origin::Pointer || Base.CountsElements)
        continue;
      for (auto [Depth, Level] : enumerate(Base.levels()))
        if (!Level->isIncompleteType() && !Level->isFunctionType() &&
            Level->isConstantSizeType())
          Result.Layout.push_back(
              Base.sizeAt(Depth + 1) + " == " +
              std::to_string(U.ast().getTypeSizeInChars(Level).getQuantity()));
      if (!isa<clang::ParmVarDecl>(Base.Source.Root))
        Result.Variables.push_back(Base.Source.Root);
    }
  }

  const Unit &U;
  const Flattened &Function;
  Footprint Result;
  DominatorTree Dominators;
  LoopInfo Loops;
  Provenance Pointers;
  Values Known;
  Conditions Branches;
  Bounds Limits;
};

} // namespace

OrDecline<Footprint> footprintOf(const Unit &U, const Flattened &Function) {
  return FootprintBuilder(U, Function).build();
}

} // namespace hone
