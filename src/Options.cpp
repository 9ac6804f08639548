#include "Options.h"

#include "hone/rewriters/Rewriters.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace hone {
namespace {

struct CommandInfo {
  Command Action;
  StringRef Name, Operands, Summary, Details;
};

constexpr StringLiteral Inputs = "[FILE...] [-p BUILD_DIR] [-- COMPILER_FLAGS]";

const CommandInfo Commands[] = {
    {Command::Rewrite, "rewrite", Inputs,
     "Show the rewrites as a diff, or apply them",
     "Prints a diff for 'git apply' unless -i or --out-dir is given. "
     "Generated\n"
     "code that is out of date is regenerated or removed.\n"},
    {Command::Check, "check", Inputs,
     "Report pending rewrites and stale generated code",
     "Changes no source. Exits with 1 if 'hone rewrite' would change "
     "something.\n"},
    {Command::Revert, "revert", "[FILE...] [-p BUILD_DIR]",
     "Remove generated code, in place",
     "Parses nothing, so it works on code that no longer compiles. With no "
     "FILE it\n"
     "covers every source and header under the project's root.\n"},
    {Command::Analyze, "analyze", Inputs,
     "Say which loops are parallel, and what may alias",
     "Changes no source. 'parallel' means safe for every input, given the "
     "listed\n"
     "clauses. The alias trees are in every format but text.\n"},
    {Command::Flags, "flags", Inputs,
     "Print the command with which Clang parses each file",
     "One line for each distinct configuration, quoted for a shell.\n"},
    {Command::Explain, "explain", "[CODE]",
     "Say what a reason for declining means",
     "With no CODE it lists them all.\n"},
};

constexpr unsigned maskOf(Command Action) { return 1U << unsigned(Action); }
constexpr unsigned Planning = maskOf(Command::Rewrite) | maskOf(Command::Check);
constexpr unsigned Parsing = Planning | maskOf(Command::Analyze);
constexpr unsigned Translating = Parsing | maskOf(Command::Flags);
constexpr unsigned Writing = maskOf(Command::Rewrite) | maskOf(Command::Revert);

/// Stores an option's value, or says what is wrong with it.
using Setter = std::string (*)(Options &, StringRef);

template <auto Member> std::string turnOn(Options &Result, StringRef) {
  Result.*Member = true;
  return "";
}

template <auto Member> std::string setPath(Options &Result, StringRef Value) {
  Result.*Member = Value;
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
      --Index >= Count)
    return ("'" + Value + "' is not K/N with K from 1 to N").str();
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

const StringRef FormatNames[] = {"text", "json", "dot", "html"};

std::string setFormat(Options &Result, StringRef Value) {
  bool IsAnalysis = Result.Action == Command::Analyze;
  ArrayRef<StringRef> Names =
      ArrayRef(FormatNames).take_front(IsAnalysis ? 4 : 2);
  if (!is_contained(Names, Value))
    return ("'" + Value + "' is no format; choose " +
            join(Names.drop_back(), ", ") + " or " + Names.back())
        .str();
  Result.Output = Format(find(Names, Value) - Names.begin());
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

struct OptionInfo {
  StringRef Short, Long, Value;
  unsigned Commands;
  Setter Set;
  StringRef Help;
};

const OptionInfo AllOptions[] = {
    {"-i", "--in-place", "", maskOf(Command::Rewrite),
     turnOn<&Options::InPlace>, "Write the files"},
    {"", "--out-dir", "DIR", maskOf(Command::Rewrite),
     setPath<&Options::OutDir>,
     "Write copies of the rewritten files under DIR"},
    {"", "--format", "FORMAT", maskOf(Command::Check), setFormat,
     "text (default) or json"},
    {"", "--format", "FORMAT", maskOf(Command::Analyze), setFormat,
     "text (default), json, dot or html"},
    {"", "--whole-program", "", Parsing, turnOn<&Options::WholeProgram>,
     "The database holds every caller"},
    {"-p", "", "BUILD_DIR", Translating | Writing, setPath<&Options::Database>,
     "Where compile_commands.json is"},
    {"", "--only", "REWRITES", Planning | Writing, setOnly,
     "Only these rewrites, separated by commas"},
    {"", "--all", "", Planning, turnOn<&Options::All>,
     "Rewrite also where no benefit is expected"},
    {"", "--exact", "", Planning, turnOn<&Options::Exact>,
     "Decline where the compiler could change a last bit"},
    {"", "--registers", "N", Planning, setRegisters,
     "32-bit registers for array elements (default: 32)"},
    {"", "--inline-helpers", "", Planning, turnOn<&Options::InlineHelpers>,
     "Put the guards' helpers into each file"},
    {"", "--force", "", Writing, turnOn<&Options::Force>,
     "Discard changes made by hand to generated code"},
    {"", "--report", "FILE", Planning, setPath<&Options::Report>,
     "Write the outcome as JSON"},
    {"-j", "--jobs", "N", Parsing, setJobs,
     "Parse N files at a time (default: all cores)"},
    {"", "--timeout", "SECONDS", Parsing, setTimeout,
     "Time for each file (default: 300; 0 is no limit)"},
    {"", "--memory", "MB", Parsing, setMemory,
     "Memory for each file (default: 8192; 0 is no limit)"},
    {"", "--extra-arg", "ARG", Translating, addOne<&Options::ExtraArguments>,
     "Append ARG to every command"},
    {"", "--removed-arg", "ARG", Translating,
     addOne<&Options::RemovedArguments>, "Remove ARG from every command"},
    {"", "--query-driver", "GLOBS", Translating, setDrivers,
     "Ask these compilers for their header folders"},
    {"", "--cache-dir", "DIR", Parsing, setPath<&Options::CacheDir>,
     "Keep results there (default: ~/.cache/hone)"},
    {"", "--no-cache", "", Parsing, turnOn<&Options::NoCache>,
     "Neither read nor write the cache"},
    {"", "--shard", "K/N", Parsing, setShard,
     "Only put part K of N into the --cache-dir"},
    {"", "--merge", "DIR", Parsing, addOne<&Options::Merged>,
     "Take the results that shards put into DIR"},
    {"-h", "--help", "", ~0U, turnOn<&Options::Help>, "Show this help"},
    {"", "--version", "", maskOf(Command::None), turnOn<&Options::Version>,
     "Show the version"},
};

const CommandInfo &infoOf(Command Action) {
  return *find_if(
      Commands, [&](const CommandInfo &Each) { return Each.Action == Action; });
}

Error chooseCommand(StringRef Name, Options &Result) {
  for (const CommandInfo &Each : Commands)
    if (Each.Name == Name) {
      Result.Action = Each.Action;
      return Error::success();
    }
  auto Known = map_to_vector(Commands,
                             [](const CommandInfo &Each) { return Each.Name; });
  return createStringError("unknown command '" + Name + "'" +
                           suggestion(Name, Known));
}

/// Takes one option, and its value, off the front of \p Rest.
Error takeOption(ArrayRef<std::string> &Rest, Options &Result) {
  StringRef Argument = Rest.consume_front();
  StringRef Name = Argument.starts_with("--") ? Argument.split('=').first
                                              : Argument.take_front(2);
  auto IsNamed = [&](const OptionInfo &Each) {
    return Each.Short == Name || Each.Long == Name;
  };
  const OptionInfo *Info = find_if(AllOptions, [&](const OptionInfo &Each) {
    return IsNamed(Each) && (Each.Commands & maskOf(Result.Action));
  });
  if (Info == std::end(AllOptions) && none_of(AllOptions, IsNamed)) {
    auto Known = map_to_vector(
        AllOptions, [](const OptionInfo &Each) { return Each.Long; });
    std::string Hint = suggestion(Argument.split('=').first, Known);
    return createStringError(
        "unknown option '" + Argument + "'" +
        (Hint.empty() ? "; compiler flags go after '--'" : Hint));
  }
  if (Info == std::end(AllOptions))
    return createStringError(Result.Action == Command::None
                                 ? "a command must come before '" + Name + "'"
                                 : "'" + infoOf(Result.Action).Name +
                                       "' does not take '" + Name + "'");

  StringRef Value = Argument.drop_front(Name.size());
  if (Info->Value.empty() && !Value.empty())
    return createStringError("'" + Name + "' takes no value");
  if (!Info->Value.empty() && Value.empty() && !Rest.empty() &&
      (Info->Value == "ARG" || !StringRef(Rest.front()).starts_with("-")))
    Value = Rest.consume_front();
  else
    Value.consume_front("=");
  if (!Info->Value.empty() && Value.empty())
    return createStringError("'" + Name + "' needs a value");
  std::string Flaw = Info->Set(Result, Value);
  return Flaw.empty() ? Error::success()
                      : createStringError(Name + ": " + Flaw);
}

StringRef conflictIn(const Options &Given) {
  if (Given.Action == Command::None)
    return "no command is given";
  if (Given.InPlace && !Given.OutDir.empty())
    return "'--in-place' and '--out-dir' exclude each other";
  if (Given.NoCache && !Given.CacheDir.empty())
    return "'--no-cache' and '--cache-dir' exclude each other";
  if (Given.Shard && Given.CacheDir.empty())
    return "'--shard' needs a '--cache-dir' for its results";
  if (Given.Shard &&
      (Given.InPlace || !Given.OutDir.empty() || !Given.Report.empty()))
    return "a shard writes no sources or reports; the run with '--merge' does";
  if (Given.Flags && !Given.Database.empty())
    return "'-p' and flags after '--' exclude each other";
  if (Given.Flags && Given.Operands.empty())
    return "flags after '--' need a FILE before it";
  return "";
}

} // namespace

bool Options::selects(StringRef Rewrite) const {
  return Only.empty() || is_contained(Only, Rewrite);
}

std::string suggestion(StringRef Given, ArrayRef<StringRef> Known) {
  const StringRef *Best = min_element(Known, [&](StringRef A, StringRef B) {
    return Given.edit_distance(A) < Given.edit_distance(B);
  });
  if (Best == Known.end() ||
      Given.edit_distance(*Best) > std::min<size_t>(2, Best->size() / 2))
    return "";
  return ("; did you mean '" + *Best + "'?").str();
}

Expected<Options> parseOptions(ArrayRef<std::string> Arguments) {
  Options Result;
  Result.Limits.Jobs = hardware_concurrency().compute_thread_count();
  while (!Arguments.empty()) {
    StringRef Next = Arguments.front();
    if (Next == "--") {
      Result.Flags = Arguments.drop_front().vec();
      break;
    }
    if (Next.starts_with("-")) {
      if (Error Failed = takeOption(Arguments, Result))
        return Failed;
      continue;
    }
    Arguments.consume_front();
    if (Result.Action != Command::None)
      Result.Operands.push_back(Next.str());
    else if (Next == "help")
      Result.Help = true;
    else if (Error Failed = chooseCommand(Next, Result))
      return Failed;
  }
  if (StringRef Conflict = conflictIn(Result);
      !Conflict.empty() && !Result.Help && !Result.Version)
    return createStringError(Conflict);
  return Result;
}

std::string helpFor(Command Action) {
  std::string Text;
  raw_string_ostream OS(Text);
  if (Action == Command::None) {
    OS << "hone rewrites C, C++ and CUDA source to run faster and compute the "
          "same bits.\n\n"
       << "Usage: hone COMMAND " << Inputs << "\n\nCommands:\n";
    for (const CommandInfo &Each : Commands)
      OS << formatv("  {0,-10}{1}\n", Each.Name, Each.Summary);
  } else {
    const CommandInfo &Info = infoOf(Action);
    OS << Info.Summary << ".\n\nUsage: hone " << Info.Name << " "
       << Info.Operands << "\n\n"
       << Info.Details;
  }
  if (maskOf(Action) & (Translating | maskOf(Command::None)))
    OS << "\nWith no FILE, hone takes the whole compilation database. With no "
          "-p, it looks\n"
          "for compile_commands.json in this folder, its parents and their "
          "build/.\n";
  OS << "\nOptions:\n";
  for (const OptionInfo &Each : AllOptions)
    if (Each.Commands & maskOf(Action))
      OS << formatv("  {0,-26}{1}\n",
                    Each.Short +
                        (Each.Short.empty()  ? "    "
                         : Each.Long.empty() ? ""
                                             : ", ") +
                        Each.Long + " " + Each.Value,
                    Each.Help);
  if (Action == Command::None)
    OS << "\nExamples:\n"
          "  hone rewrite -p build                      See what would change\n"
          "  hone rewrite -i gemm.cu -- nvcc -Iinclude  Rewrite one file, with "
          "no database\n"
          "  hone check --help                          List a command's "
          "options\n\n"
          "Exit status: 0 done, 1 'check' found something, 2 an error.\n";
  return Text;
}

} // namespace hone
