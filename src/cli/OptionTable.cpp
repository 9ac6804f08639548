#include "cli/OptionTable.h"

#include "hone/rewriters/Rewriters.h"
#include "project/Paths.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace hone {
namespace {

const CommandInfo Commands[] = {
    {Command::Rewrite, "rewrite", InputOperands,
     "Show the rewrites as a diff, or apply them",
     "Prints a diff for 'git apply' unless -i or --out-dir is given. "
     "Generated\n"
     "code that is out of date is regenerated or removed. A FILE may be a "
     "folder,\n"
     "a header or FILE:LINE.\n"},
    {Command::Check, "check", InputOperands,
     "Report pending rewrites and stale generated code",
     "Changes no source. Exits with 1 if 'hone rewrite' would change "
     "something.\n"},
    {Command::Revert, "revert", "[FILE...] [-p BUILD_DIR]",
     "Remove generated code, in place",
     "Parses nothing, so it works on code that no longer compiles. With no "
     "FILE it\n"
     "covers every source and header under the project's root.\n"},
    {Command::Analyze, "analyze", InputOperands,
     "Say which loops are parallel, and what may alias",
     "Changes no source. 'parallel' means safe for every input, given the "
     "listed\n"
     "clauses. The alias trees are in every format but text.\n"},
    {Command::Verify, "verify",
     "--build CMD --run CMD [FILE...] [-p BUILD_DIR]",
     "Compare a program with and without the rewrites",
     "Runs both commands with sh, at the top of scratch copies of the "
     "project.\n"
     "Exits with 1 if a rewrite changes the output.\n"},
    {Command::Launch, "launch", "[OPTION...] COMPILER ARGS...",
     "Compile a rewritten copy, and leave the source alone",
     "For CMAKE_<LANG>_COMPILER_LAUNCHER, or in front of Make's CC. If hone "
     "fails,\n"
     "the original is compiled. The exit status is the compiler's.\n"},
    {Command::Lsp, "lsp", "[-p BUILD_DIR]", "Serve an editor",
     "Speaks the Language Server Protocol on standard input and output.\n"},
    {Command::Flags, "flags", InputOperands,
     "Print the command with which Clang parses each file",
     "One line for each distinct configuration, quoted for a shell.\n"},
    {Command::Explain, "explain", "[CODE]",
     "Say what a reason for declining means",
     "With no CODE it lists them all.\n"},
};

constexpr unsigned maskOf(Command Action) { return 1U << unsigned(Action); }
constexpr unsigned Rewrite = maskOf(Command::Rewrite),
                   Check = maskOf(Command::Check),
                   Revert = maskOf(Command::Revert),
                   Analyze = maskOf(Command::Analyze),
                   Verify = maskOf(Command::Verify),
                   Launch = maskOf(Command::Launch), Lsp = maskOf(Command::Lsp);
// The page of `analyze` shows the rewrites too.
constexpr unsigned Planning = Rewrite | Check | Verify | Launch | Lsp | Analyze;
constexpr unsigned Translating = Planning | maskOf(Command::Flags);
constexpr unsigned Sharding = Rewrite | Check | Analyze;

template <auto Member> std::string turnOn(Options &Result, StringRef) {
  Result.*Member = true;
  return "";
}

template <auto Member> std::string setText(Options &Result, StringRef Value) {
  Result.*Member = Value;
  return "";
}

template <auto Member> std::string setPath(Options &Result, StringRef Value) {
  Result.*Member =
      Result.Base.empty() ? Value.str() : joinedPath(Result.Base, Value);
  return "";
}

template <auto Member> std::string addOne(Options &Result, StringRef Value) {
  (Result.*Member).push_back(Value.str());
  return "";
}

std::string setDrivers(Options &Result, StringRef Value) {
  for (StringRef Glob : split(Value, ',')) {
    if (!Glob.starts_with("/") && !Glob.starts_with("**"))
      return ("'" + Glob + "' matches no absolute path").str();
    Result.Drivers.push_back(Glob.str());
  }
  return "";
}

std::string setShard(Options &Result, StringRef Value) {
  auto &[Index, Count] = Result.Shard.emplace();
  auto [Own, All] = Value.split('/');
  if (Own.getAsInteger(10, Index) || All.getAsInteger(10, Count) ||
      Index == 0 || Index > Count)
    return ("'" + Value + "' is not K/N with K from 1 to N").str();
  --Index;
  return "";
}

std::string setMemory(Options &Result, StringRef Value) {
  if (Value.getAsInteger(10, Result.Limits.Megabytes))
    return ("'" + Value + "' is not a whole number of megabytes").str();
  return "";
}

std::string setOnly(Options &Result, StringRef Value) {
  auto Known = map_to_vector(allRewriters(),
                             [](const Rewriter &Each) { return Each.Name; });
  for (StringRef Name : split(Value, ',')) {
    if (!is_contained(Known, Name))
      return ("'" + Name + "' is no rewrite; choose from " + join(Known, ", "))
          .str();
    Result.Only.push_back(Name.str());
  }
  return "";
}

std::vector<std::pair<StringRef, Format>> formatsOf(Command Action) {
  std::vector<std::pair<StringRef, Format>> All{{"text", Format::Text},
                                                {"json", Format::JSON}};
  if (Action == Command::Analyze)
    All.insert(All.end(), {{"dot", Format::Dot}, {"html", Format::HTML}});
  if (Action == Command::Check)
    All.insert(All.end(),
               {{"sarif", Format::SARIF}, {"github", Format::GitHub}});
  return All;
}

std::string setFormat(Options &Result, StringRef Value) {
  std::vector<StringRef> Names;
  for (auto [Name, Output] : formatsOf(Result.Action)) {
    Names.push_back(Name);
    if (Name == Value) {
      Result.Output = Output;
      return "";
    }
  }
  return ("'" + Value + "' is no format; choose " +
          join(ArrayRef(Names).drop_back(), ", ") + " or " + Names.back())
      .str();
}

template <auto Member> std::string addGlob(Options &Result, StringRef Value) {
  if (Value.rtrim('/').empty())
    return "a glob needs a name";
  Value = Value.rtrim('/');
  bool IsName = !Value.contains('/') && Value != "." && Value != "..";
  (Result.*Member)
      .push_back(IsName ? Value.str()
                        : resolvedPath(joinedPath(Result.Base, Value)));
  return "";
}

std::string addSkipped(Options &Result, StringRef Value) {
  size_t Colon = Value.rfind(':');
  StringRef Name = Value.substr(Colon + 1);
  if (Name.empty() || isDigit(Name.front()) || Value.contains("::"))
    return ("'" + Value +
            "' is not NAME or FILE:NAME, with a name that has no scope")
        .str();
  Result.Skipped.push_back(
      {Colon == StringRef::npos
           ? ""
           : resolvedPath(joinedPath(Result.Base, Value.take_front(Colon))),
       Name.str()});
  return "";
}

std::string addMask(Options &Result, StringRef Value) {
  if (std::string Why; !Regex(Value).isValid(Why))
    return ("'" + Value + "' is no regular expression: " + Why).str();
  Result.Masks.push_back(Value.str());
  return "";
}

std::string setRuns(Options &Result, StringRef Value) {
  if (Value.getAsInteger(10, Result.Runs.emplace()) || *Result.Runs < 2)
    return ("'" + Value + "' is not a number from 2 up").str();
  return "";
}

constexpr StringLiteral Profilers[] = {"perf", "callgrind"};

std::string setProfiler(Options &Result, StringRef Value) {
  if (!is_contained(Profilers, Value))
    return ("'" + Value + "' is no profiler; choose perf or callgrind").str();
  Result.Profiler = Value;
  return "";
}

std::string setMinShare(Options &Result, StringRef Value) {
  double Percent = 0;
  if (Value.rtrim('%').getAsDouble(Percent) ||
      !(0 <= Percent && Percent <= 100))
    return ("'" + Value + "' is not a percentage from 0 to 100").str();
  Result.MinShare = Percent / 100;
  return "";
}

std::string acceptOnly(Options &, StringRef) { return ""; }

std::string setThreads(Options &Result, StringRef Value) {
  if (Value.getAsInteger(10, Result.Threads) || Result.Threads == 0)
    return ("'" + Value + "' is not a positive number").str();
  return "";
}

std::string setJobs(Options &Result, StringRef Value) {
  if (Value.getAsInteger(10, Result.Limits.Jobs) || Result.Limits.Jobs == 0)
    return ("'" + Value + "' is not a positive number").str();
  return "";
}

std::string setRegisters(Options &Result, StringRef Value) {
  if (Value.getAsInteger(10, Result.Registers.emplace()))
    return ("'" + Value + "' is not a whole number of registers").str();
  return "";
}

std::string setTimeout(Options &Result, StringRef Value) {
  uint32_t Seconds = 0;
  if (Value.getAsInteger(10, Seconds))
    return ("'" + Value + "' is not a whole number of seconds").str();
  Result.Limits.Timeout = std::chrono::seconds(Seconds);
  return "";
}

constexpr auto One = OptionInfo::One, Many = OptionInfo::Many;

// What makes hone run a program is no key: a checkout may be a stranger's.
const OptionInfo AllOptions[] = {
    {"-i", "--in-place", "", Rewrite, turnOn<&Options::InPlace>,
     "Write the files"},
    {"-i", "--in-place", "", Verify, turnOn<&Options::InPlace>,
     "Write the verified rewrites, if they measure faster"},
    {"", "--out-dir", "DIR", Rewrite, setPath<&Options::OutDir>,
     "Write copies of the rewritten files under DIR"},
    {"", "--export-fixes", "FILE", Rewrite, setPath<&Options::Fixes>,
     "Write YAML for clang-apply-replacements"},
    {"", "--build", "CMD", Verify, setText<&Options::Build>,
     "The command that builds the program"},
    {"", "--run", "CMD", Verify, setText<&Options::Run>,
     "The command that runs it"},
    {"", "--result", "FILE", Verify, addOne<&Options::Results>,
     "Also compare this file, which the run writes"},
    {"", "--mask", "REGEX", Verify, addMask, "Ignore the lines that match"},
    {"", "--runs", "N", Verify, setRuns,
     "Timed runs of each build (default: 5 to 15)"},
    {"", "--record", "PROFILER", Verify, setProfiler,
     "Take the profile, with perf or callgrind"},
    {"", "--threads", "N", Verify, setThreads,
     "Run both builds on N OpenMP threads"},
    {"", "--keep-faster", "", Verify, turnOn<&Options::KeepFaster>,
     "Put the other rewrites under 'skip' in .hone.yaml"},
    {"", "--format", "FORMAT", Check, setFormat,
     "text (default), json, sarif or github"},
    {"", "--format", "FORMAT", Analyze, setFormat,
     "text (default), json, dot or html"},
    {"", "--format", "FORMAT", Verify, setFormat, "text (default) or json"},
    {"", "--stale-only", "", Check, turnOn<&Options::StaleOnly>,
     "Let pending rewrites pass", One},
    {"", "--show-declined", "", Rewrite | Check, turnOn<&Options::ShowDeclined>,
     "List the declined candidates, with reasons"},
    {"-v", "--verbose", "", Launch, turnOn<&Options::Verbose>,
     "Say what is rewritten, and what is not"},
    {"", "--stdio", "", Lsp, acceptOnly,
     "Serve on standard streams, as always"},
    {"", "--profile", "FILE", Sharding | Verify, setPath<&Options::Profile>,
     "Rewrite only hot code, and report by share of time", One},
    {"", "--min-share", "PERCENT", Sharding | Verify, setMinShare,
     "What counts as hot (default: 1)", One},
    {"-p", "--database", "BUILD_DIR", (Translating | Revert) & ~Launch,
     setPath<&Options::Database>, "Where compile_commands.json is", One},
    {"", "--config", "FILE", Translating | Revert, setPath<&Options::Config>,
     "Read this in place of the nearest .hone.yaml"},
    {"", "--no-config", "", Translating | Revert, turnOn<&Options::NoConfig>,
     "Read no configuration file"},
    {"", "--function", "NAME", Rewrite | Check | Revert | Verify,
     addOne<&Options::Functions>, "Only this function"},
    {"", "--include", "GLOB", Translating | Revert, addGlob<&Options::Included>,
     "Only these files and folders", Many},
    {"", "--exclude", "GLOB", Translating | Revert, addGlob<&Options::Excluded>,
     "Leave these files and folders alone", Many},
    {"", "--skip", "NAME", Planning, addSkipped,
     "Decline the function NAME or FILE:NAME", Many},
    {"", "--only", "REWRITES", Planning | Revert, setOnly,
     "Only these rewrites, separated by commas", Many},
    {"", "--whole-program", "", Sharding | Verify | Lsp,
     turnOn<&Options::WholeProgram>, "The database holds every caller", One},
    {"", "--all", "", Planning, turnOn<&Options::All>,
     "Rewrite also where no benefit is expected", One},
    {"", "--parallel", "", Planning, turnOn<&Options::Parallel>,
     "Also share loops among OpenMP threads", One},
    {"", "--reassociate", "", Planning, turnOn<&Options::Reassociate>,
     "Let threads reorder floating-point reductions", One},
    {"", "--exact", "", Planning, turnOn<&Options::Exact>,
     "Decline where the compiler could change a last bit", One},
    {"", "--registers", "N", Planning, setRegisters,
     "32-bit registers for array elements (default: 32)", One},
    {"", "--inline-helpers", "", Planning & ~Launch,
     turnOn<&Options::InlineHelpers>, "Put the guards' helpers into each file",
     One},
    {"", "--force", "", Rewrite | Revert, turnOn<&Options::Force>,
     "Discard changes made by hand to generated code"},
    {"", "--report", "FILE", Rewrite | Check, setPath<&Options::Report>,
     "Write the outcome as JSON"},
    {"-j", "--jobs", "N", Planning & ~Launch, setJobs,
     "Parse N files at a time (default: all cores)", One},
    {"", "--timeout", "SECONDS", Planning, setTimeout,
     "Time for each file (default: 300; 0 is no limit)", One},
    {"", "--memory", "MB", Planning, setMemory,
     "Memory for each file (default: 8192; 0 is no limit)", One},
    {"", "--extra-arg", "ARG", Translating, addOne<&Options::ExtraArguments>,
     "Append ARG to every command", Many},
    {"", "--removed-arg", "ARG", Translating,
     addOne<&Options::RemovedArguments>, "Remove ARG from every command", Many},
    {"", "--query-driver", "GLOBS", Translating, setDrivers,
     "Ask these compilers for their header folders"},
    {"", "--cache-dir", "DIR", Planning, setPath<&Options::CacheDir>,
     "Keep results there (default: ~/.cache/hone)"},
    {"", "--no-cache", "", Planning, turnOn<&Options::NoCache>,
     "Neither read nor write the cache"},
    {"", "--shard", "K/N", Sharding, setShard,
     "Only put part K of N into the --cache-dir"},
    {"", "--merge", "DIR", Sharding, addOne<&Options::Merged>,
     "Take the results that shards put into DIR"},
    {"-h", "--help", "", ~0U, turnOn<&Options::Help>, "Show this help"},
    {"", "--version", "", maskOf(Command::None), turnOn<&Options::Version>,
     "Show the version"},
};

} // namespace

ArrayRef<CommandInfo> allCommands() { return Commands; }
ArrayRef<OptionInfo> allOptions() { return AllOptions; }

const CommandInfo &infoOf(Command Action) {
  return *find_if(
      Commands, [&](const CommandInfo &Each) { return Each.Action == Action; });
}

std::vector<StringRef> choicesFor(const OptionInfo &Option, Command Action) {
  std::vector<StringRef> Choices;
  if (Option.Set == setFormat)
    append_range(Choices, make_first_range(formatsOf(Action)));
  if (Option.Set == setProfiler)
    append_range(Choices, Profilers);
  if (Option.Set == setOnly)
    append_range(Choices,
                 map_range(allRewriters(), std::mem_fn(&Rewriter::Name)));
  return Choices;
}

} // namespace hone
