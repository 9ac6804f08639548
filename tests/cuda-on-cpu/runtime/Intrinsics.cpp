// Stand-ins for NVVM's intrinsics: llvm.nvvm.a.b and llvm.nvvm.read.ptx.a.b are
// both coc_a_b.

#include "Device.h"
#include "Threads.h"

using namespace coc;

namespace {
enum class Mode { Index, Up, Down, Butterfly };
} // namespace

/// The lane that PTX's shfl.sync reads, given its operands b and c. A lane
/// whose source is out of range reads itself.
static int sourceLane(Mode Kind, int B, int C) {
  constexpr int LaneBits = WarpSize - 1;
  int Lane = currentLane();
  int Operand = B & LaneBits;
  int SegmentBits = (C >> 8) & LaneBits;
  int SegmentStart = Lane & SegmentBits;
  int Limit = SegmentStart | (C & LaneBits & ~SegmentBits);
  int Source = 0;
  switch (Kind) {
  case Mode::Index:
    Source = SegmentStart | (Operand & ~SegmentBits);
    break;
  case Mode::Up:
    Source = Lane - Operand;
    break;
  case Mode::Down:
    Source = Lane + Operand;
    break;
  case Mode::Butterfly:
    Source = Lane ^ Operand;
    break;
  }
  bool InRange = Kind == Mode::Up ? Source >= Limit : Source <= Limit;
  return InRange ? Source : Lane;
}

template <typename T>
static T shuffle(Mode Kind, unsigned Mask, T Value, int B, int C) {
  unsigned Offered = __builtin_bit_cast(unsigned, Value);
  unsigned Received = exchangeWithLane(Mask, Offered, sourceLane(Kind, B, C));
  return __builtin_bit_cast(T, Received);
}

extern "C" {

/// What every extern __shared__ array refers to.
alignas(1024) char CocDynamicShared[MaxSharedBytes];

unsigned coc_sreg_tid_x() { return currentThreadIndex().x; }
unsigned coc_sreg_tid_y() { return currentThreadIndex().y; }
unsigned coc_sreg_tid_z() { return currentThreadIndex().z; }
unsigned coc_sreg_ntid_x() { return currentLaunch().Block.x; }
unsigned coc_sreg_ntid_y() { return currentLaunch().Block.y; }
unsigned coc_sreg_ntid_z() { return currentLaunch().Block.z; }
unsigned coc_sreg_ctaid_x() { return currentBlockIndex().x; }
unsigned coc_sreg_ctaid_y() { return currentBlockIndex().y; }
unsigned coc_sreg_ctaid_z() { return currentBlockIndex().z; }
unsigned coc_sreg_nctaid_x() { return currentLaunch().Grid.x; }
unsigned coc_sreg_nctaid_y() { return currentLaunch().Grid.y; }
unsigned coc_sreg_nctaid_z() { return currentLaunch().Grid.z; }

void coc_barrier_cta_sync_aligned_all(int) { syncBlock(); }
void coc_barrier_cta_sync_all(int) { syncBlock(); }
void coc_bar_warp_sync(unsigned Mask) { syncWarp(Mask); }

// Only one thread runs at a time, so there is nothing to order.
void coc_membar_cta() {}
void coc_membar_gl() {}
void coc_membar_sys() {}

int coc_shfl_sync_idx_i32(unsigned Mask, int Value, int B, int C) {
  return shuffle(Mode::Index, Mask, Value, B, C);
}
float coc_shfl_sync_idx_f32(unsigned Mask, float Value, int B, int C) {
  return shuffle(Mode::Index, Mask, Value, B, C);
}
int coc_shfl_sync_up_i32(unsigned Mask, int Value, int B, int C) {
  return shuffle(Mode::Up, Mask, Value, B, C);
}
float coc_shfl_sync_up_f32(unsigned Mask, float Value, int B, int C) {
  return shuffle(Mode::Up, Mask, Value, B, C);
}
int coc_shfl_sync_down_i32(unsigned Mask, int Value, int B, int C) {
  return shuffle(Mode::Down, Mask, Value, B, C);
}
float coc_shfl_sync_down_f32(unsigned Mask, float Value, int B, int C) {
  return shuffle(Mode::Down, Mask, Value, B, C);
}
int coc_shfl_sync_bfly_i32(unsigned Mask, int Value, int B, int C) {
  return shuffle(Mode::Butterfly, Mask, Value, B, C);
}
float coc_shfl_sync_bfly_f32(unsigned Mask, float Value, int B, int C) {
  return shuffle(Mode::Butterfly, Mask, Value, B, C);
}

// A vote arrives as an i1, so only its lowest bit is defined.
unsigned coc_vote_ballot_sync(unsigned Mask, unsigned Vote) {
  return ballot(Mask, Vote & 1);
}
bool coc_vote_any_sync(unsigned Mask, unsigned Vote) {
  return ballot(Mask, Vote & 1) != 0;
}
bool coc_vote_all_sync(unsigned Mask, unsigned Vote) {
  return ballot(Mask, !(Vote & 1)) == 0;
}

} // extern "C"
