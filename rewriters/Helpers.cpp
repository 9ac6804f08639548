#include "hone/rewriters/Helpers.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hone {

std::string helpersText(HelperParts Wanted) {
  static constexpr StringLiteral Parts[] = {
#include "ranges.inc"
      ,
#include "guard.inc"
      ,
#include "loops.inc"
      ,
#include "launch.inc"
  };
  const bool AreWanted[] = {true, true, Wanted.Loops, Wanted.Launches};
  std::string Text = "/* clang-format off */\n"
                     "#ifdef __cplusplus\nextern \"C++\" {\n#endif\n";
  for (auto [Whole, IsWanted] : zip_equal(Parts, AreWanted)) {
    if (!IsWanted)
      continue;
    StringRef Part = Whole;
    Text += "\n";
    // The parts include each other only so that each compiles alone.
    while (Part.contains("#include \"")) {
      Text += Part.split("#include \"").first;
      Part = Part.split("#include \"").second.split("\n\n").second;
    }
    Text += Part;
  }
  return Text + "\n#ifdef __cplusplus\n}\n#endif\n/* clang-format on */\n";
}

} // namespace hone
