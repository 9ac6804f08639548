#include "hone/rewriters/Helpers.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hone {

/// The parts include each other only so that each compiles alone.
static std::string withoutIncludes(StringRef Part) {
  std::string Text = "\n";
  while (Part.contains("#include \"")) {
    Text += Part.split("#include \"").first;
    Part = Part.split("#include \"").second.split("\n\n").second;
  }
  return Text + Part.str();
}

// Each part has an include guard of its own, and keeps what it offers for as
// long as it keeps that. So the helpers of two releases can meet in one unit.
std::string helpersText(HelperParts Wanted) {
  static constexpr StringLiteral Switches =
#include "switches.inc"
      ;
  static constexpr StringLiteral Parts[] = {
#include "ranges.inc"
      ,
#include "guard.inc"
      ,
#include "version.inc"
      ,
#include "loops.inc"
      ,
#include "budget.inc"
      ,
#include "sweep.inc"
      ,
#include "tiles.inc"
      ,
#include "threads.inc"
      ,
#include "launch.inc"
  };
  const bool AreWanted[] = {
      true,           true,         true,         Wanted.Loops || Wanted.Tiles,
      Wanted.Loops,   Wanted.Loops, Wanted.Tiles, Wanted.Threads,
      Wanted.Launches};
  std::string Text = Switches.str() +
                     "\n#if HONE_COMPILES\nHONE_QUIET\n"
                     "#ifdef __cplusplus\nextern \"C++\" {\n#endif\n";
  for (auto [Part, IsWanted] : zip_equal(Parts, AreWanted))
    if (IsWanted)
      Text += withoutIncludes(Part);
  return Text + "\n#ifdef __cplusplus\n}\n#endif\nHONE_LOUD\n#endif\n"
                "/* clang-format on */\n";
}

HelperParts helpersFor(StringRef Block) {
  bool HasTeam = Block.contains("hone_team");
  return {.Launches = Block.contains("hone_launch") ||
                      Block.contains("HONE_LAUNCHER") ||
                      Block.contains("HONE_DEVICE_ON"),
          .Loops = Block.contains("_can_loop") || Block.contains("hone_list"),
          .Tiles = HasTeam || Block.contains("HONE_TILED"),
          .Threads = HasTeam};
}

} // namespace hone
