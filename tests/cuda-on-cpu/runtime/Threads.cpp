// Device threads as coroutines on the host thread that launches them. Each
// runs, in index order, until it ends or has to wait for others.

#include "Threads.h"
#include "Device.h"
#include "Errors.h"
#include "Memory.h"
#include "Report.h"

#include <algorithm>
#include <vector>

using namespace coc;

/// Pushes the callee-saved registers, stores the stack pointer in \p Suspended,
/// and returns on the stack \p Resumed.
extern "C" void cocSwitchStack(void **Suspended, void *Resumed);
asm(R"(
  .text
cocSwitchStack:
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  ret
)");

namespace {

/// The top of a fresh stack, as cocSwitchStack expects to find it.
struct InitialFrame {
  void *CalleeSaved[6];
  void (*Entry)();
  /// Where a call to Entry would have left its return address.
  void *Padding;
};

enum class Status { Ready, AtBlockSync, AtWarpSync, Done };

struct Thread {
  uint3 Index;
  Status State = Status::Ready;
  /// Held only from the thread's start to its end.
  char *Stack = nullptr;
  void *StackPointer = nullptr;
  /// The lanes that it waits for, and what it offers them.
  unsigned WarpMask = 0;
  unsigned Offered = 0;
};

} // namespace

static constexpr size_t StackBytes = 256 << 10;

static const Launch *Current;
static void **CurrentArguments;
static uint3 BlockIndex;
static Thread Threads[MaxThreadsPerBlock];
static unsigned ThreadCount;
static Thread *Self;
static void *SchedulerStackPointer;

static auto &spareStacks() {
  [[clang::no_destroy]] static std::vector<char *> Stacks;
  return Stacks;
}

static char *takeStack() {
  if (spareStacks().empty())
    return mapPages(StackBytes);
  char *Stack = spareStacks().back();
  spareStacks().pop_back();
  return Stack;
}

static void suspend(Status State) {
  Self->State = State;
  cocSwitchStack(&Self->StackPointer, SchedulerStackPointer);
}

static void threadMain() {
  reinterpret_cast<void (*)(void **)>(Current->Code->Address)(CurrentArguments);
  suspend(Status::Done);
}

static void resume(Thread &Next) {
  if (!Next.Stack) {
    Next.Stack = takeStack();
    auto *Frame = reinterpret_cast<InitialFrame *>(Next.Stack + StackBytes) - 1;
    Frame->Entry = threadMain;
    Next.StackPointer = Frame;
  }
  Self = &Next;
  cocSwitchStack(&SchedulerStackPointer, Next.StackPointer);
  if (Next.State == Status::Done)
    spareStacks().push_back(Next.Stack);
}

/// The lanes in the warp of \p Member whose threads satisfy \p Test.
template <typename Predicate>
static unsigned lanesWhere(const Thread &Member, Predicate Test) {
  unsigned First = (&Member - Threads) / WarpSize * WarpSize;
  unsigned Lanes = 0;
  for (unsigned I = First; I < std::min(First + WarpSize, ThreadCount); ++I)
    if (Test(Threads[I]))
      Lanes |= 1U << (I - First);
  return Lanes;
}

static bool allLanesArrived(const Thread &Waiting) {
  unsigned Late = lanesWhere(Waiting, [&](const Thread &Other) {
    bool Arrived =
        Other.State == Status::AtWarpSync && Other.WarpMask == Waiting.WarpMask;
    return !Arrived && Other.State != Status::Done;
  });
  return (Waiting.WarpMask & Late) == 0;
}

/// With no thread ready, releases the complete warp-level operations, or if
/// there is none under way, the block's barrier.
static void releaseWaitingThreads() {
  std::vector<Thread *> AtBlockSync, Complete;
  bool WarpsWait = false;
  for (unsigned I = 0; I < ThreadCount; ++I) {
    Thread &Waiting = Threads[I];
    if (Waiting.State == Status::AtBlockSync) {
      AtBlockSync.push_back(&Waiting);
    } else if (Waiting.State == Status::AtWarpSync) {
      WarpsWait = true;
      if (allLanesArrived(Waiting))
        Complete.push_back(&Waiting);
    }
  }
  if (WarpsWait && Complete.empty())
    die("deadlock at a warp-level operation");
  for (Thread *Released : WarpsWait ? Complete : AtBlockSync)
    Released->State = Status::Ready;
}

template <typename Function>
static void forEachIndex(dim3 Shape, Function Visit) {
  for (unsigned Z = 0; Z < Shape.z; ++Z)
    for (unsigned Y = 0; Y < Shape.y; ++Y)
      for (unsigned X = 0; X < Shape.x; ++X)
        Visit(uint3{X, Y, Z});
}

static void runBlock(uint3 Block) {
  BlockIndex = Block;
  ThreadCount = 0;
  forEachIndex(Current->Block,
               [](uint3 Index) { Threads[ThreadCount++] = Thread{Index}; });
  unsigned Live = ThreadCount;
  while (Live > 0) {
    for (unsigned I = 0; I < ThreadCount; ++I) {
      if (Threads[I].State != Status::Ready)
        continue;
      resume(Threads[I]);
      if (Threads[I].State == Status::Done)
        --Live;
    }
    releaseWaitingThreads();
  }
}

/// Offers \p Value, and calls \p Read while all offers in \p Mask stand.
template <typename Function>
static unsigned exchange(unsigned Mask, unsigned Value, Function Read) {
  Self->Offered = Value;
  syncWarp(Mask);
  unsigned Result = Read();
  syncWarp(Mask);
  return Result;
}

void coc::runKernel(const Launch &Work, void **Arguments) {
  countLaunch();
  DeviceAccess Access;
  Current = &Work;
  CurrentArguments = Arguments;
  forEachIndex(Work.Grid, runBlock);
}

const Launch &coc::currentLaunch() { return *Current; }
uint3 coc::currentBlockIndex() { return BlockIndex; }
uint3 coc::currentThreadIndex() { return Self->Index; }
unsigned coc::currentLane() { return (Self - Threads) % WarpSize; }

void coc::syncBlock() { suspend(Status::AtBlockSync); }

void coc::syncWarp(unsigned Mask) {
  Self->WarpMask = Mask;
  suspend(Status::AtWarpSync);
}

unsigned coc::exchangeWithLane(unsigned Mask, unsigned Value, unsigned Lane) {
  const Thread *Warp = Self - currentLane();
  return exchange(Mask, Value, [&] { return Warp[Lane].Offered; });
}

unsigned coc::ballot(unsigned Mask, bool Vote) {
  auto Agrees = [](const Thread &Voter) {
    return Voter.State != Status::Done && Voter.Offered != 0;
  };
  return exchange(Mask, Vote, [&] { return Mask & lanesWhere(*Self, Agrees); });
}
