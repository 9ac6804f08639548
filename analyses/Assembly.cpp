#include "Assembly.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace hone {
namespace {

/// These work on one thread's registers. The video instructions start with `v`.
constexpr StringLiteral Arithmetic =
    ".reg abs add addc and bfe bfi bfind bmsk brev clz cnot copysign cos cvt "
    "cvta div dp2a dp4a ex2 fma fns lg2 lop3 mad mad24 madc max min mov mul "
    "mul24 neg not or popc prmt rcp rem rsqrt sad selp set setp shf shl shr "
    "sin slct sqrt sub subc szext tanh testp xor";

/// These work on the registers of a warp, whose threads wait for each other.
constexpr StringLiteral WarpWide =
    "activemask match mma movmatrix redux shfl vote";

/// The first word of \p Statement, after any braces and its predicate.
StringRef opcodeOf(StringRef Statement) {
  Statement = Statement.ltrim("{} \t\r\n");
  if (Statement.starts_with("@"))
    Statement = Statement.drop_until(isSpace).ltrim();
  return Statement.take_front(Statement.find_first_of(". \t\r\n", 1));
}

/// LLVM writes operands with `$`, so a `%` starts a special register. Those of
/// the geometry must not be read unseen. Cooperative groups reads the last two
/// for addresses, and an access through one of these has no known origin.
bool readsOnlyHarmlessRegisters(StringRef Text) {
  return all_of(drop_begin(split(Text, '%')), [](StringRef Register) {
    return Register.starts_with("lane") || Register.starts_with("envreg") ||
           Register.starts_with("reserved_smem_offset");
  });
}

} // namespace

AssemblyEffect effectOfAssembly(const CallBase &Call) {
  const auto &Assembly = cast<InlineAsm>(*Call.getCalledOperand());
  StringRef Text = Assembly.getAsmString();
  // Every memory operand is bracketed. A clobber asks for memory to be read
  // again, and a comment or label could hide an instruction from opcodeOf().
  if (!Call.getModule()->getTargetTriple().isNVPTX() || passesPointers(Call) ||
      Assembly.getConstraintString().contains("~{memory}") ||
      Text.find_first_of("[/:") != StringRef::npos ||
      !readsOnlyHarmlessRegisters(Text))
    return {};
  if (Text.trim("; \t\r\n") == "trap")
    return {CallEffect::Aborts};

  // Volatile pieces may hand each other registers or the carry, so they keep
  // their order as barriers do.
  bool IsOrdered = Assembly.hasSideEffects();
  for (StringRef Statement : split(Text, ';')) {
    StringRef Opcode = opcodeOf(Statement);
    if (is_contained(split(WarpWide, ' '), Opcode))
      IsOrdered = true;
    else if (!Opcode.empty() && !Opcode.starts_with("v") &&
             !is_contained(split(Arithmetic, ' '), Opcode))
      return {};
  }
  return {IsOrdered ? CallEffect::Barrier : CallEffect::None,
          Text.contains("%lane")};
}

} // namespace hone
