// A region is versioned where it stands:
//
//   {
//     int f_fast = 1;
//   f_original:
//     if (HONE_PROVED_OR(({ <the region> 0; }))) {
//       f_fast = <guard>;
//       if (!f_fast)
//         goto f_original;
//       <its copy>
//     }
//   }
//
// The guard reads what the text that was proved would read. So it comes after
// the test that this text is still there.

#include "version/Frames.h"
#include "version/Payoff.h"
#include "version/Watch.h"

using namespace clang;

namespace hone {

static bool isUnbraced(const reuse::RegionText &Text) {
  for (const RawToken &Each :
       llvm::reverse(Text.File->gaps().tokensBefore(Text.Whole.Begin)))
    if (!Each.InDirective && Each.Kind != RawToken::Comment)
      return !Text.HasConditionals && (Each.is(")") || Each.is("else"));
  return false;
}

static std::optional<Decline> addHelpers(const Draft &D,
                                         const std::string &On) {
  for (const Version::Helper &Each : D.Fast.Helpers) {
    OrDecline<WatchedBody> Frame =
        Each.Scope.empty() ? watchBody(D, *Each.Original, "_as_proved")
                           : watchOperator(D, *Each.Original, Each.Scope);
    if (auto *Refused = std::get_if<Decline>(&Frame))
      return *Refused;
    auto &[Opening, Closing, Witness] = std::get<WatchedBody>(Frame);
    if (Each.Scope.empty())
      Opening.Pieces.insert(Opening.Pieces.begin(), Piece::lines("{"));
    llvm::append_values(Closing.Pieces,
                        Piece::lines("#if " + On + "\nHONE_QUIET"), Each.Copy,
                        Piece::lines("HONE_LOUD\n#endif"));
    llvm::append_values(D.Result.Blocks, Opening, Closing);
  }
  return std::nullopt;
}

std::optional<Decline> frameRegion(const Draft &D,
                                   const reuse::RegionText &Text) {
  Unit &U = D.Writer.U;
  const reuse::FileText &File = *Text.File;
  // A label is seen in all of its function, where other rewrites have theirs.
  std::string Flag = D.Result.Entry = D.name("_fast"),
              Label = D.name(Text.IsNest ? "_without_" + D.About.Rewrite
                                         : "_original"),
              Leave = "goto " + Label + ";";

  // nvcc optimises a kernel whatever it does on the host.
  bool IsLaunch = U.side() == Side::Device;
  std::string On = IsLaunch ? "HONE_DEVICE_ON" : "HONE_ON";
  if (std::optional<Decline> Refused = addHelpers(D, On))
    return Refused;

  // The units that see no region in a header have not agreed to its guard.
  auto Both = [](const std::string &A, const std::string &B) {
    return A + (A.empty() || B.empty() ? "" : " && ") + B;
  };
  std::string Builds = languageOf(U, *Text.Function);
  bool IsInHeader = !U.sources().isInMainFile(File.locationOf(0));
  if (IsInHeader && !Text.IsNest && !IsLaunch)
    D.assume({Assumption::Directive,
              Text.IsOpenACC ? "defined(_OPENACC)" : "defined(_OPENMP)"});
  if (IsInHeader || Text.HasConditionals) {
    llvm::SetVector<std::string, std::vector<std::string>,
                    std::set<std::string>>
        Tests;
    for (Premises &Case : D.Fast.Needs) {
      Tests.insert(directivesOf(Case.Build));
      llvm::erase_if(Case.Build.Assumptions, [](const Assumption &Each) {
        return Each.Kind == Assumption::Directive;
      });
    }
    for (const std::string &Each : Tests)
      Builds = Both(Builds, Each);
  }
  // Where the region may start or end elsewhere, there must be no frame at all.
  std::string Fits = Text.HasConditionals ? std::exchange(Builds, "") : "";
  if (!Fits.empty() && U.command().IsPedantic && !D.Writer.Given.IsTransient)
    return Decline{Reason::ConditionalCode, D.About.Where,
                   "a conditional would stand in a macro's argument, of which "
                   "-Wpedantic warns"};

  Block Opening{Text.Opening, {}, Block::Inner},
      Closing{Text.Closing, {}, Block::Tail};
  auto Add = [](Block &To, const Twine &Lines, unsigned Depth = 0) {
    To.Pieces.push_back(Piece::lines(Lines, Depth));
  };
  std::string IfOn = "#if " + Both(On, Builds);
  if (!Fits.empty())
    for (Block *Each : {&Opening, &Closing})
      Add(*Each, "#if " + Fits);
  Add(Opening, "{\n" + IfOn);
  Add(Opening, "int " + Flag + " = 1;", 1);
  Add(Opening, Label + ":;");
  std::string Name = "\"" + D.About.Name + "\"";
  if (D.Writer.Given.IsTransient) {
    Add(Opening, "if (!" + Flag + ")\n#endif\n{", 1);
    Add(Closing, "}\n" + IfOn + "\nelse {", 1);
  } else {
    if (std::optional<Decline> Refused =
            prepareArgument(U, File, Text.Whole, D.Result))
      return Refused;
    // A statement that an edit puts next to it would join the loop or the
    // branch around it, so there it must be an error.
    std::string Start = isUnbraced(Text) ? "({ do" : "({",
                End = isUnbraced(Text) ? "while (0); 0; })" : "0; })";
    Opening.Pieces.push_back(definitionOfProved(
        "(" + Flag + " && HONE_TRY(" + Name + ", HONE_IS_TEXT(text_,",
        Start + " " + stringOf(U, File, Text.Whole) + " " + End, ")))"));
    if (!Builds.empty())
      Add(Opening, "#elif " + On + "\n#define HONE_PROVED(text_) 0");
    Add(Opening,
        Twine("#endif\nif (HONE_") + (IsLaunch ? "DEVICE_" : "") +
            "PROVED_OR(" + Start,
        1);
    Add(Closing, End + ")) {\n" + IfOn, 1);
  }
  Add(Closing, "HONE_QUIET", 2);
  Closing.Pieces.push_back(Piece::statements(
      Flag + " = 0;\n" +
          guardStatements(U, D.Fast.Needs, Flag,
                          IsLaunch ? "HONE_ENABLED" : entryTestOf(D).Text,
                          Leave) +
          "if (!HONE_CHOOSE(" + Name + ", " + Flag + "))\n" + Leave + "\n" +
          D.Fast.Prologue,
      2));
  Closing.Pieces.push_back(Piece::statements(CloneHere.str(), 2));
  Closing.Pieces.back().Copied = Text.copy(D.Fast.Changes);
  Add(Closing, "HONE_LOUD", 2);
  Add(Closing,
      D.Writer.Given.IsTransient ? "}\n#endif"
                                 : "#endif\n#undef HONE_PROVED\n}",
      1);
  Add(Closing, "}");
  if (!Fits.empty())
    for (Block *Each : {&Opening, &Closing})
      Add(*Each, "#endif");
  llvm::append_values(D.Result.Blocks, Opening, Closing);
  return std::nullopt;
}

} // namespace hone
