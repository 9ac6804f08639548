#include "model/CallEffects.h"

#include "model/Assembly.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace hone {
namespace {

constexpr StringLiteral SpecialRegister = "llvm.nvvm.read.ptx.sreg.";

StringRef nameOf(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee ? Callee->getName() : "";
}

bool startsWithAny(StringRef Name, std::initializer_list<StringRef> Prefixes) {
  return any_of(Prefixes, [&](StringRef P) { return Name.starts_with(P); });
}

/// For the `double` name; `f` and `l` may follow.
bool isMathsFunction(StringRef Name) {
  static constexpr StringLiteral Names[] = {
      "acos",  "acosh",  "asin", "asinh",     "atan",      "atan2",   "atanh",
      "cabs",  "carg",   "cbrt", "ccos",      "ceil",      "cexp",    "clog",
      "cos",   "cosh",   "cpow", "csin",      "csqrt",     "erf",     "erfc",
      "exp",   "exp10",  "exp2", "expm1",     "fabs",      "fdim",    "floor",
      "fma",   "fmax",   "fmin", "fmod",      "frexp",     "hypot",   "ilogb",
      "j0",    "j1",     "jn",   "ldexp",     "llrint",    "llround", "log",
      "log10", "log1p",  "log2", "logb",      "lrint",     "lround",  "modf",
      "pow",   "remquo", "rint", "remainder", "nextafter", "round",   "scalbn",
      "sin",   "sincos", "sinh", "sqrt",      "nearbyint", "tan",     "tanh",
      "trunc", "tgamma", "y0",   "y1",        "yn",        "copysign"};
  return is_contained(Names, Name) ||
         ((Name.ends_with("f") || Name.ends_with("l")) &&
          is_contained(Names, Name.drop_back()));
}

CallEffect effectOfDeviceIntrinsic(const CallBase &Call, StringRef Name) {
  if (Name.starts_with("read.ptx.sreg."))
    return !geometryReadBy(Call).empty() || readsLane(Call) ||
                   identifiesThread(Call) || Name.ends_with(".warpsize")
               ? CallEffect::None
               : CallEffect::Unknown;
  if (Name.contains("cluster"))
    return CallEffect::Unknown;
  if (startsWithAny(Name, {"barrier", "bar.", "shfl.", "vote.", "match.",
                           "redux.", "activemask", "membar.cta"}))
    return CallEffect::Barrier;
  if (startsWithAny(Name, {"membar.", "fence."}))
    return CallEffect::Fence;
  return Call.doesNotAccessMemory() ? CallEffect::None : CallEffect::Unknown;
}

} // namespace

bool isLibrarys(const clang::FunctionDecl &Function) {
  const clang::SourceManager &Sources =
      Function.getASTContext().getSourceManager();
  // What the compiler declares, such as `operator new`, has no location.
  auto IsSystems = [&](const clang::FunctionDecl *Each) {
    return Each->getLocation().isInvalid() ||
           Sources.isInSystemHeader(Each->getLocation());
  };
  if (const clang::FunctionDecl *Defined = Function.getDefinition())
    return IsSystems(Defined);
  return Function.getBuiltinID() || any_of(Function.redecls(), IsSystems);
}

bool passesPointers(const CallBase &Call) {
  return any_of(Call.args(), [](const Use &Argument) {
    return Argument->getType()->isPtrOrPtrVectorTy();
  });
}

std::string geometryReadBy(const CallBase &Call) {
  StringRef Name = nameOf(Call);
  if (!Name.consume_front(SpecialRegister))
    return "";
  auto [Register, Axis] = Name.split('.');
  StringRef Variable = StringSwitch<StringRef>(Register)
                           .Case("tid", "threadIdx")
                           .Case("ntid", "blockDim")
                           .Case("ctaid", "blockIdx")
                           .Case("nctaid", "gridDim")
                           .Default("");
  return Variable.empty() ? "" : (Variable + "." + Axis).str();
}

bool readsLane(const CallBase &Call) {
  if (Call.isInlineAsm())
    return effectOfAssembly(Call).ReadsLane;
  StringRef Name = nameOf(Call);
  return Name.consume_front(SpecialRegister) && Name.starts_with("lane");
}

bool identifiesThread(const CallBase &Call) {
  StringRef Name = nameOf(Call);
  return Name.consume_front(SpecialRegister) &&
         startsWithAny(Name, {"warpid", "smid"});
}

CallEffect effectOf(const CallBase &Call) {
  if (Call.isInlineAsm())
    return effectOfAssembly(Call).Effect;
  StringRef Name = nameOf(Call);
  if (Name.consume_front("llvm.nvvm."))
    return effectOfDeviceIntrinsic(Call, Name);
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call)) {
    if (Intrinsic->isAssumeLikeIntrinsic() ||
        startsWithAny(Name, {"llvm.prefetch", "llvm.stacksave",
                             "llvm.stackrestore", "llvm.threadlocal.address"}))
      return CallEffect::None;
    if (Name == "llvm.trap")
      return CallEffect::Aborts;
    return Call.doesNotAccessMemory() ? CallEffect::None : CallEffect::Unknown;
  }
  if (Name.empty() || !Call.getCalledFunction()->isDeclaration())
    return CallEffect::Unknown;
  CallEffect Declared =
      Call.doesNotAccessMemory() && !Call.getType()->isPointerTy()
          ? CallEffect::None
          : CallEffect::Unknown;
  if (Call.getCalledFunction()->hasFnAttribute(ProgramsOwn))
    return Declared;
  if (Name.starts_with("__nv_") || isMathsFunction(Name))
    return passesPointers(Call) ? CallEffect::Arguments : CallEffect::None;
  return StringSwitch<CallEffect>(Name)
      .Cases({"__mulsc3", "__muldc3", "__divsc3", "__divdc3"}, CallEffect::None)
      .Cases({"abs", "labs", "llabs"}, CallEffect::None)
      .Cases({"printf", "fprintf", "puts", "putchar", "vprintf"},
             CallEffect::Prints)
      .Cases({"malloc", "calloc"}, CallEffect::Allocates)
      .Case("free", CallEffect::Arguments)
      .Cases({"abort", "__assert_fail", "__assertfail"}, CallEffect::Aborts)
      .Default(Declared);
}

} // namespace hone
