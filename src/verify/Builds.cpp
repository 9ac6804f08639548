#include "verify/Builds.h"

#include "hone/compile_commands/Translate.h"
#include "project/Paths.h"
#include "report/Diagnostics.h"
#include "report/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace hone::verify {

Expected<Behaviour> Build::run(const Options &Given, double Limit) const {
  if (Error Failed = Place->enter(Copy))
    return Failed;
  return observe(*Place, Given, Limit);
}

Error Builder::writeSources(const Choice &Chosen, Counters *Counting) {
  // Skipping also removes code that is in the sources already.
  SaveAndRestore Skipped(Run.Given.Skipped);
  for (auto [Index, Each] : enumerate(All))
    if (!is_contained(Chosen, Index))
      Run.Given.Skipped.push_back({Each.Where.File, Each.Name});
  Patch Made(Run, Run.decide(), Run.isPointed() ? Patch::Alone : Patch::Upkeep);
  if (!Made.Result.Failed.empty())
    return createStringError("'" + shownPath(*Made.Result.Failed.begin()) +
                             "' cannot be rewritten");

  std::map<std::string, std::optional<std::string>> Texts;
  if (Counting)
    for (const std::string &Path : Run.Subject.markedFiles())
      Texts[Path] = Run.Files[Path].Text;
  for (FileChange &Each : Made.Result.allChanges())
    Texts[Each.Path] = std::move(Each.After);
  for (const auto &[Path, Text] : Texts) {
    std::string Copy =
        joinedPath(Place.top(), relativePath(Path, Run.Subject.Root));
    if (!Text)
      continue; // A header of helpers that nothing includes any more.
    if (Error Failed = writeOutput(
            Copy, Counting ? Counting->instrument(Path, *Text) : *Text))
      return Failed;
  }
  return Error::success();
}

Expected<std::string> Builder::prologueFor(Flavour Mode) {
  if (Mode == AsGiven || Mode == AsSaved)
    return "";
  std::set<std::string> Names{"cc",      "c++",  "gcc",   "g++",   "clang",
                              "clang++", "nvcc", "mpicc", "mpicxx"};
  for (const CompileCommand &Each : Run.Subject.Commands)
    Names.insert(sys::path::filename(compilerOf(Each)).str());
  for (StringRef Name : Names) {
    if (!sys::findProgramByName(Name))
      continue;
    // Valgrind 3.19 cannot read Clang's DWARF 5.
    StringRef Flags =
        Mode == WithLines       ? (Name.starts_with("nvc") ? "-g" : "-gdwarf-4")
        : Name.contains("nvcc") ? "-fmad=false -Xcompiler=-ffp-contract=off"
        : Name.starts_with("nvc") ? "-Mnofma"
                                  : "-ffp-contract=off";
    std::string Shim = pathFor(("compilers/" + Name).str());
    if (Error Failed =
            writeOutput(Shim, ("#!/bin/sh\nPATH=$HONE_PATH\nexec " +
                               shellQuoted(Name) + " \"$@\" " + Flags + "\n")
                                  .str()))
      return Failed;
    if (std::error_code Code =
            sys::fs::setPermissions(Shim, sys::fs::owner_all))
      return createFileError(Shim, Code);
  }
  return "export HONE_PATH=\"$PATH\" PATH=" +
         shellQuoted(pathFor("compilers")) + ":\"$PATH\"\n";
}

Expected<Build> Builder::build(const Choice &Chosen, Flavour Mode,
                               Counters *Counting) {
  std::string What =
      (Mode == AsSaved  ? "the sources as they are"
       : Chosen.empty() ? "without rewrites"
       : Chosen.size() == 1
           ? "with '" + All[Chosen.front()].Name + "' rewritten"
           : "with " + counted(Chosen.size(), "function") + " rewritten") +
      (Counting            ? ", and counters"
       : Mode == Unfused   ? ", and no fused multiply-adds"
       : Mode == WithLines ? ", for a profile"
                           : "");
  errs() << "hone: building " << printable(What) << "\n";
  Expected<unsigned> Copy = Place.addCopy();
  if (!Copy)
    return Copy.takeError();
  Build Result(Place, *Copy);
  if (Error Failed =
          Mode == AsSaved ? Error::success() : writeSources(Chosen, Counting))
    return Failed;
  Expected<std::string> Prologue = prologueFor(Mode);
  if (!Prologue)
    return Prologue.takeError();
  Expected<Ending> Ended =
      Place.run(*Prologue + "exec 2>&1\n" + Run.Given.Build);
  if (!Ended)
    return Ended.takeError();
  if (Ended->Status.empty())
    return Result;

  constexpr size_t LinesShown = 30;
  auto Log = to_vector(split(StringRef(Ended->Output).rtrim(), '\n'));
  if (!Ended->Output.empty())
    errs() << printable(join(ArrayRef(Log).take_back(LinesShown), "\n"), "\n\t")
           << "\n";
  return createStringError("the build " + What + " failed with " +
                           Ended->Status +
                           (Chosen.empty() && Place.LacksBuildFolder
                                ? "; the copy has no configured build folder, "
                                  "so '--build' must configure one"
                                : ""));
}

Expected<Profile> Builder::record() {
  bool IsPerf = Run.Given.Profiler == "perf";
  std::string Program = IsPerf ? "perf" : "valgrind";
  if (!sys::findProgramByName(Program))
    return createStringError("'--record' needs '" + Program + "' on PATH");
  Expected<Build> Original = build({}, WithLines);
  if (!Original)
    return Original.takeError();
  errs() << "hone: taking a profile with " << Run.Given.Profiler << "\n";
  std::string Data = shellQuoted(pathFor("samples")), Text = pathFor("profile"),
              Command = " sh -c " + shellQuoted(Run.Given.Run);
  // The stacks lead from a library's time to the loop that called it.
  Expected<Ending> Ended = Place.run(
      (IsPerf ? "perf record -N -F 499 --call-graph dwarf,4096 -o " + Data +
                    " --" + Command + "; perf script --no-inline -i " + Data
              : "valgrind -q --tool=callgrind --trace-children=yes "
                "--callgrind-out-file=" +
                    Data + ".%p" + Command + "; cat " + Data + ".*") +
      " >" + shellQuoted(Text));
  if (!Ended)
    return Ended.takeError();
  std::optional<Profile> Taken = expectedToOptional(readProfile(Text));
  if (Taken)
    return std::move(*Taken);
  return createStringError(
      Program + " took no samples; the run may be too short" +
      (IsPerf ? ", or perf not permitted here, where '--record callgrind' works"
              : "") +
      ":\n" + StringRef(Ended->Diagnostics).take_back(2000).rtrim());
}

} // namespace hone::verify
