#include "cli/OptionTable.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace hone {
namespace {

Error chooseCommand(StringRef Name, Options &Result) {
  for (const CommandInfo &Each : allCommands())
    if (Each.Name == Name) {
      Result.Action = Each.Action;
      return Error::success();
    }
  auto Known = map_to_vector(allCommands(),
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
  const OptionInfo *Info = find_if(allOptions(), [&](const OptionInfo &Each) {
    return IsNamed(Each) && Each.isFor(Result.Action);
  });
  if (Info == allOptions().end() && none_of(allOptions(), IsNamed)) {
    auto Known = map_to_vector(
        allOptions(), [](const OptionInfo &Each) { return Each.Long; });
    std::string Hint = suggestion(Argument.split('=').first, Known);
    return createStringError(
        "unknown option '" + Argument + "'" +
        (Hint.empty() ? "; compiler flags go after '--'" : Hint));
  }
  if (Info == allOptions().end())
    return createStringError(Result.Action == Command::None
                                 ? "a command must come before '" + Name + "'"
                                 : "'" + infoOf(Result.Action).Name +
                                       "' does not take '" + Name + "'");

  StringRef Value = Argument.drop_front(Name.size());
  if (Info->Value.empty() && !Value.empty())
    return createStringError("'" + Name + "' takes no value");
  if (!Info->Value.empty() && Value.empty() && !Rest.empty() &&
      (Info->Value == "ARG" || Info->Value == "REGEX" ||
       !StringRef(Rest.front()).starts_with("-")))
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
  if (Given.InPlace + !Given.OutDir.empty() + !Given.Fixes.empty() > 1)
    return "'--in-place', '--out-dir' and '--export-fixes' exclude each other";
  if (Given.NoConfig && !Given.Config.empty())
    return "'--no-config' and '--config' exclude each other";
  if (Given.Action == Command::Verify &&
      (Given.Build.empty() || Given.Run.empty()))
    return "'verify' needs '--build' and '--run'";
  if (!Given.Profiler.empty() && !Given.Profile.empty())
    return "'--record' and '--profile' exclude each other";
  if (Given.KeepFaster && Given.NoConfig)
    return "'--keep-faster' writes the file that '--no-config' ignores";
  if (Given.Action == Command::Lsp && (Given.Flags || !Given.Operands.empty()))
    return "'lsp' takes no FILE; the editor names them";
  if (Given.NoCache && !Given.CacheDir.empty())
    return "'--no-cache' and '--cache-dir' exclude each other";
  if (Given.Shard && Given.CacheDir.empty())
    return "'--shard' needs a '--cache-dir' for its results";
  if (Given.Shard && (Given.InPlace || !Given.OutDir.empty() ||
                      !Given.Report.empty() || !Given.Fixes.empty()))
    return "a shard writes no sources or reports; the run with '--merge' does";
  if (Given.Action == Command::Launch)
    return Given.Flags && !Given.Flags->empty()
               ? ""
               : "'launch' needs a compiler and its arguments";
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

Expected<Options> parseOptions(ArrayRef<std::string> Arguments,
                               Options Defaults) {
  Options Result = std::move(Defaults);
  if (Result.Limits.Jobs == 0)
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
    if (Result.Action == Command::Launch) {
      Result.Flags = Arguments.vec();
      break;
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

} // namespace hone
