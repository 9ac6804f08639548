#include "memory/Effects.h"

#include "hone/analyses/AccessTable.h"
#include "model/CallEffects.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace hone {
namespace {

/// Whether an atomic access to \p I's memory could serve as a lock or a flag.
bool canSignal(const Instruction &I, Side Where) {
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  // CUDA's atomic functions are relaxed, although Clang marks them otherwise.
  if (Where == Side::Device)
    return !Update || Update->getOperation() == AtomicRMWInst::Xchg;
  return !Update || Update->getOrdering() != AtomicOrdering::Monotonic;
}

} // namespace

Effects::Effects(const Unit &U, const Flattened &Function, Provenance &Pointers)
    : U(U), Function(Function), Pointers(Pointers) {
  for (const Instruction &I : instructions(*Function.Body)) {
    if (const auto *Call = dyn_cast<CallBase>(&I);
        Call && !isa<MemIntrinsic>(I))
      inspectCall(*Call);
    else if (isa<FenceInst>(I))
      refuse(Reason::Synchronisation, I,
             "a fence orders its accesses for other threads");
    else if (isa<VAArgInst>(I))
      refuse(Reason::OpaqueCall, I, "it reads a variable argument list");
  }
  for (const MemoryOperand &Operand : Pointers.operands())
    inspectAccess(Operand);
}

void Effects::refuse(Reason Why, const Instruction &At, const Twine &Text) {
  if (!Obstacle)
    Obstacle = Decline{Why, U.placeOf(At), Text.str()};
}

bool Effects::isPrivate(const Value &Pointer) {
  return all_of(Pointers.originsOf(Pointer),
                [](Origin *Base) { return Base->Kind == Origin::Private; });
}

/// CUDA's printf takes its arguments in a buffer.
bool Effects::storesPointers() {
  return any_of(instructions(*Function.Body), [&](const Instruction &I) {
    return isa<StoreInst>(I) && I.getOperand(0)->getType()->isPointerTy() &&
           !isPrivate(*I.getOperand(0));
  });
}

void Effects::inspectCall(const CallBase &Call) {
  if (std::string Geometry = geometryReadBy(Call); !Geometry.empty())
    GeometryRead.insert(Geometry);
  if (readsLane(Call))
    GeometryRead.insert({"threadIdx.x", "threadIdx.y", "threadIdx.z"});
  ThreadsDiffer |= identifiesThread(Call);

  switch (CallEffect Effect = effectOf(Call)) {
  case CallEffect::None:
  case CallEffect::Allocates:
  case CallEffect::Aborts:
    return;
  case CallEffect::Barrier:
    return Barriers.push_back(&Call);
  case CallEffect::Fence:
    return refuse(Reason::Synchronisation, Call,
                  "a fence orders its accesses for other blocks");
  case CallEffect::Arguments:
  case CallEffect::Prints: {
    bool HasStream = Call.getCalledFunction()->getName() == "fprintf";
    bool StaysPrivate =
        all_of(drop_begin(Call.args(), HasStream), [&](const Use &Argument) {
          return !Argument->getType()->isPointerTy() || isPrivate(*Argument);
        });
    if (!StaysPrivate || (Effect == CallEffect::Prints && storesPointers()))
      refuse(
          Reason::OpaqueCall, Call,
          "'" + calleeName(U, Call) +
              "' is given a pointer, and what it accesses has no known bound");
    return;
  }
  case CallEffect::Unknown:
    break;
  }
  if (std::string Entry = libraryEntryOf(U, Call); !Entry.empty())
    return refuse(Reason::OpaqueCall, Call,
                  "'" + Entry +
                      "' may access the arguments' memory; hone cannot see all "
                      "that it does");
  if (Call.isInlineAsm())
    return refuse(Reason::OpaqueCall, Call,
                  "inline assembly may access the arguments' memory");
  refuse(Reason::OpaqueCall, Call,
         "'" + calleeName(U, Call) +
             "' may access the arguments' memory; its body is not visible");
}

void Effects::inspectAccess(const MemoryOperand &Operand) {
  const Instruction &I = *Operand.Access;
  bool IsPrivate = isPrivate(*Operand.Address);
  if (!I.isAtomic() && !I.isVolatile()) {
    WritesPlainly |= Operand.Writes && !IsPrivate;
    return;
  }
  ThreadsDiffer |= I.isAtomic() && !I.use_empty(); // As in a work queue.
  if (!IsPrivate && (I.isVolatile() || canSignal(I, U.side()))) {
    std::string Entry = libraryEntryOf(U, I);
    refuse(Reason::Synchronisation, I,
           "the " + Twine(I.isVolatile() ? "volatile" : "atomic") + " access " +
               (Entry.empty() ? "to '" + U.accesses().locationOf(I).name()
                              : "in '" + Entry) +
               "' may wait for or signal other code");
  } else if (U.side() == Side::Device &&
             (!I.use_empty() || canSignal(I, Side::Device))) {
    // Threads of a block can take turns by these as well.
    Barriers.push_back(&I);
  }
}

// Threads on different paths may meet at different barriers, so the access
// before and the access after need not be on one path.
std::optional<Message>
Effects::sharing(ArrayRef<const MemoryOperand *> Accesses,
                 StringRef Name) const {
  const Instruction *Passed = nullptr;
  bool Written = false, UsedAfter = false;
  for (const MemoryOperand *Operand : Accesses) {
    const Instruction *I = Operand->Access;
    if (I->isAtomic())
      return Message{U.placeOf(*I),
                     ("'" + Name + "' is updated atomically").str()};
    Written |= Operand->Writes;
    for (const Instruction *Barrier : Barriers) {
      if (!Passed && isPotentiallyReachable(I, Barrier))
        Passed = Barrier;
      UsedAfter = UsedAfter || isPotentiallyReachable(Barrier, I);
    }
  }
  if (!Written || !Passed || !UsedAfter)
    return std::nullopt;
  return Message{U.placeOf(*Passed),
                 ("'" + Name +
                  "' is written, and accessed on both sides of a "
                  "synchronisation")
                     .str()};
}

std::vector<std::string> Effects::ignoredIndices() const {
  std::vector<std::string> Ignored;
  if (U.side() != Side::Device || !WritesPlainly || ThreadsDiffer)
    return Ignored;
  for (const char *Variable : {"threadIdx.", "blockIdx."})
    for (const char *Axis : {"x", "y", "z"})
      if (std::string Index = std::string(Variable) + Axis;
          !GeometryRead.contains(Index))
        Ignored.push_back(Index);
  return Ignored;
}

} // namespace hone
