#include "hone/rewriters/Helpers.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hone {

std::string helpersText(bool WithLaunches) {
  static constexpr StringLiteral Parts[] = {
#include "ranges.inc"
      ,
#include "guard.inc"
      ,
#include "launch.inc"
  };
  std::string Text = "/* clang-format off */\n"
                     "#ifdef __cplusplus\nextern \"C++\" {\n#endif\n";
  for (StringRef Part : ArrayRef(Parts).drop_back(!WithLaunches)) {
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
