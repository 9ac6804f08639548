#include "model/Assembly.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace hone {
namespace {

/// These work on one thread's registers.
constexpr StringLiteral Arithmetic =
    "abs add and bfe bfi bfind bmsk brev clz cnot copysign cos cvt cvta div "
    "dp2a dp4a ex2 fma fns lg2 lop3 mad mad24 max min mov mul mul24 neg not or "
    "popc prmt rcp rem rsqrt sad selp set setp shf shl shr sin slct sqrt sub "
    "szext tanh testp vabsdiff vabsdiff2 vabsdiff4 vadd vadd2 vadd4 vavrg2 "
    "vavrg4 vmad vmax vmax2 vmax4 vmin vmin2 vmin4 vset vset2 vset4 vshl vshr "
    "vsub vsub2 vsub4 xor";
constexpr StringLiteral WithCarry = "addc madc subc";
/// These work on the registers of a warp, whose threads wait for each other.
constexpr StringLiteral WarpWide =
    "activemask match mma movmatrix redux shfl vote";

bool isAmong(StringRef Opcodes, StringRef Opcode) {
  return is_contained(split(Opcodes, ' '), Opcode);
}

/// The predicate, the opcode and the named operands, without what follows a
/// `.`, a `%` or the `$` of LLVM's own operands.
SmallVector<StringRef> namesIn(StringRef Statement) {
  auto IsInWord = [](char C) { return isAlnum(C) || is_contained("_.%$", C); };
  SmallVector<StringRef> Names;
  while (!(Statement = Statement.drop_until(IsInWord)).empty()) {
    StringRef Word = Statement.take_while(IsInWord);
    if (isAlpha(Word.front()) || Word.front() == '_')
      Names.push_back(Word.split('.').first);
    Statement = Statement.drop_front(Word.size());
  }
  return Names;
}

/// Those of the geometry must not be read unseen. Cooperative groups reads the
/// last two for addresses, and an access through one has no known origin.
bool readsOnlyHarmlessRegisters(StringRef Text) {
  return all_of(drop_begin(split(Text, '%')), [](StringRef Register) {
    return Register.starts_with("lane") || Register.starts_with("envreg") ||
           Register.starts_with("reserved_smem_offset");
  });
}

bool leavesScopeOpen(StringRef Text) {
  return Text.count('{') > Text.count('}');
}

// A piece must not read a carry or a register that another one set: in a
// clone the compiler may move the two apart.
std::optional<LibraryCall::Behaviour> effectOfStatements(StringRef Text) {
  LibraryCall::Behaviour Effect = LibraryCall::Computes;
  StringSet<> Own{"WARP_SZ", "_"};
  bool HasCarry = false;
  for (StringRef Statement : split(Text, ';')) {
    Statement = Statement.ltrim("{} \t\r\n");
    if (Statement.empty())
      continue;
    SmallVector<StringRef> Names = namesIn(Statement);
    if (Statement.starts_with(".reg")) {
      // Later pieces would see the register.
      if (leavesScopeOpen(Text) ||
          !leavesScopeOpen(Text.take_front(Statement.data() - Text.data())))
        return std::nullopt;
      Own.insert_range(Names);
      continue;
    }
    size_t Predicates = Statement.starts_with("@");
    if (Names.size() <= Predicates)
      return std::nullopt;
    StringRef Opcode = Names[Predicates];
    Names.erase(Names.begin() + Predicates);
    if (!all_of(Names, [&](StringRef Each) { return Own.contains(Each); }))
      return std::nullopt;
    if (isAmong(WarpWide, Opcode))
      Effect = LibraryCall::Barrier;
    else if (!isAmong(Arithmetic, Opcode) &&
             !(HasCarry && isAmong(WithCarry, Opcode)))
      return std::nullopt;
    HasCarry |= Predicates == 0 && Statement.contains(".cc");
  }
  return Effect;
}

} // namespace

void lowerHintedAccesses(Module &IR) {
  static const Regex Access(
      R"(^(ld|st)\.global\.(ca|cs|lu|wb|cg|cv|wt)\.[.a-z0-9]+ [^;[]*\[\$[0-9]\][^;[]*;$)");
  for (Function &Each : IR)
    for (Instruction &I : make_early_inc_range(instructions(Each))) {
      auto *Call = dyn_cast<CallInst>(&I);
      SmallVector<StringRef> Parts;
      if (!Call || !Call->isInlineAsm() || Call->arg_empty() ||
          !Call->getArgOperand(0)->getType()->isPointerTy() ||
          !Access.match(
              cast<InlineAsm>(Call->getCalledOperand())->getAsmString(),
              &Parts) ||
          (Parts[1] == "ld"
               ? Call->arg_size() > 1 || Call->getType()->isVoidTy()
               : !Parts[0].contains(" [$0],") || !Call->getType()->isVoidTy()))
        continue;
      // Threads use those that bypass L1 to signal each other.
      bool MaySignal = isAmong("cg cv wt", Parts[2]);
      IRBuilder<> Builder(Call);
      Value *Pointer = Call->getArgOperand(0);
      // A register is no narrower than its part of the memory.
      if (Parts[1] == "ld")
        Call->replaceAllUsesWith(Builder.CreateFreeze(
            Builder.CreateLoad(Call->getType(), Pointer, MaySignal)));
      for (Value *Stored : drop_begin(Call->args())) {
        Builder.CreateStore(Stored, Pointer, MaySignal);
        Pointer =
            Builder.CreateConstInBoundsGEP1_32(Stored->getType(), Pointer, 1);
      }
      Call->eraseFromParent();
    }
}

AssemblyEffect effectOfAssembly(const CallBase &Call) {
  const auto &Assembly = cast<InlineAsm>(*Call.getCalledOperand());
  StringRef Text = Assembly.getAsmString();
  // What a texture gives is undefined if the kernel writes there too.
  if (StringRef Only = Text.trim("; \t\r\n");
      (Only.starts_with("tex.") || Only.starts_with("tld4.")) &&
      !Only.contains(';'))
    return {LibraryCall::Computes};
  // Every memory operand is bracketed. A clobber asks for memory to be read
  // again, and a comment or a label could hide an instruction.
  if (!Call.getModule()->getTargetTriple().isNVPTX() || passesPointers(Call) ||
      Assembly.getConstraintString().contains("~{memory}") ||
      Text.find_first_of("[/:") != StringRef::npos ||
      !readsOnlyHarmlessRegisters(Text))
    return {};
  if (Text.trim("; \t\r\n") == "trap")
    return {LibraryCall::Leaves};
  return {effectOfStatements(Text), Text.contains("%lane")};
}

} // namespace hone
