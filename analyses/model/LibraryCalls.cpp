

#include "model/LibraryCalls.h"

#include "model/Assembly.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Support/Regex.h"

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

struct Row {
  StringRef Names;
  LibraryCall Effect;
};

constexpr StringLiteral Random = "the state of rand";

const Row Rows[] = {
    {"strlen strnlen strcmp strncmp strcasecmp strncasecmp memcmp bcmp strspn "
     "strcspn",
     {"r"}},
    {"atoi atol atoll atof", {.Arguments = "r", .SetsErrno = true}},
    {"abs labs llabs __mulsc3 __muldc3 __divsc3 __divdc3", {"-"}},
    {"tolower toupper isalpha isdigit isalnum isspace isupper islower", {"-"}},
    {"strchr strrchr strstr memchr strpbrk", {"er"}},
    {"strtol strtoul strtoll strtoull strtod strtof",
     {.Arguments = "ew", .SetsErrno = true}},
    {"strcpy strncpy strcat strncat", {"cr"}},
    // But see mayStoreCount().
    {"sprintf snprintf", {.Arguments = "wr", .SetsErrno = true}},
    {"sscanf", {.Arguments = "rrw", .SetsErrno = true}},
    {"rand_r erand48", {"w"}},
    {"rand srand random srandom drand48 lrand48 mrand48 srand48",
     {.Arguments = "-", .HiddenState = Random}},
    {"printf vprintf puts putchar getchar perror remove rename getenv fopen",
     {"r", LibraryCall::InputOutput}},
    {"fprintf", {"-r", LibraryCall::InputOutput}},
    {"fputs fwrite", {"r-", LibraryCall::InputOutput}},
    {"fread", {"w-", LibraryCall::InputOutput}},
    {"fgets", {"c-", LibraryCall::InputOutput}},
    {"scanf", {"rw", LibraryCall::InputOutput}},
    {"fscanf", {"-rw", LibraryCall::InputOutput}},
    {"fclose fflush fgetc getc fputc putc feof ferror fseek ftell rewind clock "
     "omp_get_wtime omp_get_thread_num",
     {"-", LibraryCall::InputOutput}},
    {"time gettimeofday clock_gettime", {"w", LibraryCall::InputOutput}},
    {"malloc calloc aligned_alloc memalign _Znwm _Znam",
     {.Arguments = "-", .Does = LibraryCall::Allocates, .SetsErrno = true}},
    {AllocationFunction, {"-", LibraryCall::Allocates}},
    {"strdup",
     {.Arguments = "r", .Does = LibraryCall::Allocates, .SetsErrno = true}},
    {"posix_memalign",
     {.Arguments = "-", .Does = LibraryCall::AllocatesInto, .SetsErrno = true}},
    // Each thread has a current device.
    {"cudaMalloc cudaMallocManaged cudaMallocHost",
     {.Arguments = "-",
      .Does = LibraryCall::AllocatesInto,
      .IsPerThread = true}},
    {"pthread_self thrd_current omp_get_num_threads omp_get_max_threads "
     "omp_get_team_num omp_get_num_teams omp_is_initial_device acc_on_device",
     {.Arguments = "-", .IsPerThread = true}},
    {"free cudaFree cudaFreeHost _ZdlPv _ZdlPvm _ZdaPv _ZdaPvm", {"f"}},
    {"abort _exit _Exit __assert_fail __assertfail",
     {"-", LibraryCall::Leaves}},
    // Its handlers are functions whose addresses were taken, so they are open.
    {"exit", {"-", LibraryCall::Leaves}},
};

/// Whether the format that \p Call prints may hold `%n`.
bool mayStoreCount(const CallBase &Call) {
  static const Regex Count("%[^a-zA-Z%]*[hljztLq]*n");
  unsigned Fixed = Call.getFunctionType()->getNumParams();
  StringRef Format;
  return Fixed == 0 ||
         !getConstantStringInfo(Call.getArgOperand(Fixed - 1), Format) ||
         Count.match(Format);
}

using Behaviour = LibraryCall::Behaviour;

std::optional<Behaviour> behaviourOfDeviceIntrinsic(const CallBase &Call,
                                                    StringRef Name) {
  bool Computes = Call.doesNotAccessMemory();
  if (Name.starts_with("read.ptx.sreg."))
    Computes = !geometryReadBy(Call).empty() || readsLane(Call) ||
               identifiesThread(Call) || Name.ends_with(".warpsize");
  else if (Name.contains("cluster"))
    Computes = false;
  else if (startsWithAny(Name, {"barrier", "bar.", "shfl.", "vote.", "match.",
                                "redux.", "activemask", "membar.cta"}))
    return LibraryCall::Barrier;
  else if (startsWithAny(Name, {"membar.", "fence."}))
    return LibraryCall::Fence;
  return Computes ? std::optional(LibraryCall::Computes) : std::nullopt;
}

std::optional<Behaviour> behaviourOfIntrinsic(const IntrinsicInst &Call) {
  StringRef Name = nameOf(Call);
  if (Name.consume_front("llvm.nvvm."))
    return behaviourOfDeviceIntrinsic(Call, Name);
  if (Name == "llvm.trap")
    return LibraryCall::Leaves;
  bool Computes =
      Call.isAssumeLikeIntrinsic() || Call.doesNotAccessMemory() ||
      startsWithAny(Name, {"llvm.prefetch", "llvm.stacksave",
                           "llvm.stackrestore", "llvm.threadlocal.address"});
  return Computes ? std::optional(LibraryCall::Computes) : std::nullopt;
}

bool isDeclaredConstant(const CallBase &Call) {
  return Call.getCalledFunction() &&
         Call.getCalledFunction()->isDeclaration() &&
         !isa<IntrinsicInst>(Call) && Call.doesNotAccessMemory() &&
         !Call.getType()->isPointerTy();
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

void lowerScopedAtomics(Module &IR) {
  for (Function &Each : IR) {
    StringRef Name = Each.getName();
    if (!Name.consume_front("llvm.nvvm.atomic.") || !Name.contains(".gen."))
      continue;
    for (User *Use : make_early_inc_range(Each.users())) {
      auto &Call = cast<CallInst>(*Use);
      AtomicRMWInst::BinOp Operation =
          startsWithAny(Name, {"exch.", "cas."}) ? AtomicRMWInst::Xchg
          : Call.getType()->isIntegerTy()        ? AtomicRMWInst::UIncWrap
                                                 : AtomicRMWInst::FAdd;
      Call.replaceAllUsesWith(IRBuilder<>(&Call).CreateAtomicRMW(
          Operation, Call.getArgOperand(0), Call.getArgOperand(1), {},
          AtomicOrdering::Monotonic));
      Call.eraseFromParent();
    }
  }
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

std::optional<LibraryCall> libraryCallOf(const CallBase &Call) {
  static const StringMap<LibraryCall> Table = [] {
    StringMap<LibraryCall> All;
    for (const Row &Each : Rows)
      for (StringRef Name : split(Each.Names, ' '))
        All[Name] = Each.Effect;
    return All;
  }();
  if (Call.isInlineAsm() || isa<IntrinsicInst>(Call)) {
    std::optional<Behaviour> Does =
        Call.isInlineAsm() ? effectOfAssembly(Call).Does
                           : behaviourOfIntrinsic(cast<IntrinsicInst>(Call));
    return Does ? std::optional(LibraryCall{"-", *Does}) : std::nullopt;
  }
  const Function *Callee = Call.getCalledFunction();
  // glibc has inline definitions of some, which need not be the ones that run.
  if (!Callee || Callee->hasFnAttribute(ProgramsOwn) ||
      !(Callee->isDeclaration() || Callee->hasAvailableExternallyLinkage()))
    return std::nullopt;
  StringRef Name = Callee->getName();
  if (Name.starts_with("__isoc"))
    Name = Name.drop_front(strlen("__isoc99_"));
  if ((Name == "sprintf" || Name == "snprintf") && mayStoreCount(Call))
    return LibraryCall{.Arguments = "w", .SetsErrno = true};
  if (auto Known = Table.find(Name); Known != Table.end())
    return Known->second;
  if (Callee->isDeclaration() &&
      (Name.starts_with("__nv_") || isMathsFunction(Name)))
    return LibraryCall{.Arguments = "w",
                       .SetsErrno = !Call.doesNotAccessMemory()};
  return isDeclaredConstant(Call) ? std::optional(LibraryCall{"-"})
                                  : std::nullopt;
}

bool onlyComputes(const CallBase &Call) {
  std::optional<LibraryCall> Known = libraryCallOf(Call);
  if (!Known)
    return isDeclaredConstant(Call);
  return Known->Does == LibraryCall::Computes && Known->HiddenState.empty() &&
         !Known->IsPerThread &&
         (Known->Arguments == "-" || !passesPointers(Call));
}

bool allocates(const CallBase &Call) {
  std::optional<LibraryCall> Known = libraryCallOf(Call);
  return Known && Known->Does == LibraryCall::Allocates;
}

} // namespace hone
