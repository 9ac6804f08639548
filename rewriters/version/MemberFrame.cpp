// A class cannot gain members where one of them is defined, and only a member
// may use its private parts. So all generated code lies inside the function, in
// a local class, which has the same access:
//
//   HONE_MEMBER_HEAD(double C::f(int n) const)     // Opens the body too.
//     struct f_version { static double f_enter(hone_object hone_this, int n);
//     }; HONE_MEMBER_BODY(({ <the author's text> }));
//   }
//
// Both macros compare their argument with the text that was proved. The
// author's text cannot become another function, so a copy of it takes the calls
// that fail the guard, whose inner calls then do not ask again.

#include "version/MemberFrame.h"

#include "version/Watch.h"

using namespace clang;

namespace hone {

std::optional<Decline> frameMember(const Draft &D, const FunctionText &Text,
                                   const std::string &IfOn,
                                   std::vector<Piece> Definitions,
                                   const std::string &Try,
                                   const std::string &Dispatch) {
  Unit &U = D.Writer.U;
  const auto &Method = cast<CXXMethodDecl>(Text.declaration());
  const MemberCopy &Copy = *D.Fast.Instead->Member;
  reuse::FileText File(U, Method.getLocation());
  unsigned Begin = *File.offsetOf(Text.begin()),
           Open = *File.offsetOf(Method.getBody()->getBeginLoc()),
           Close = *File.offsetOf(Text.end());
  if (std::optional<Decline> Refused =
          prepareArgument(U, File, {Open, Close + 1}, D.Result))
    return Refused;

  std::string Class = D.name("_version"), Enter = D.name("_enter"),
              Choose = D.name("_try"), Original = D.name("_recursive"),
              IsSame = D.name("_parameters");
  auto Define = [&](StringRef Attribute, const std::string &Name,
                    const std::string &Body) {
    Definitions.push_back({Attribute.str() + Copy.Specifiers + Name +
                           Copy.Parameters + " {\n" + Body + "\n}"});
  };
  std::string Otherwise = "return " + Original + Copy.Arguments + ";";
  Define("", Original, CloneHere.str());
  Definitions.back().Copied = Copy.Body;
  Define("HONE_APART ", Choose, Dispatch + Otherwise);
  Define("HONE_BODY ", Enter,
         "if (" + Try + ")\nreturn " + Choose + Copy.Arguments + ";\n" +
             Otherwise);

  // A class without virtual functions shows that this one has not become one.
  std::string Tests = "HONE_PAYS(1) && " + IsSame;
  if (Method.isInstance() && !Method.getParent()->isPolymorphic())
    Tests += " && !__is_polymorphic(__typeof__(*this))";

  Block Front{Text.gapBefore()};
  Front.Pieces = {
      Piece::lines(IfOn),
      definitionOfProved("const bool " + IsSame + " = HONE_IS_TEXT(text_,",
                         stringOf(U, File, {Begin, Open}), ");"),
      Piece::lines("#else\n#define HONE_PROVED(text_)\n#endif\n"
                   "#define HONE_MEMBER_HEAD(...) "
                   "__VA_ARGS__ { HONE_PROVED(#__VA_ARGS__)\n"
                   "HONE_MEMBER_HEAD(")};

  Block Head{Text.gapBeforeBody(), {}, Block::Head};
  Head.Pieces = {Piece::lines(")\n#undef HONE_PROVED\n" + IfOn),
                 Piece::lines("HONE_QUIET", 1)};
  if (Method.isInstance())
    Head.Pieces.push_back(Piece::lines("typedef decltype(this) " + ObjectType +
                                           ";\n" + ObjectType +
                                           " const hone_this = this;",
                                       1));
  Head.Pieces.push_back(Piece::lines("struct " + Class + " {", 1));
  for (Piece &Each : Definitions) {
    Each.Depth += 2;
    Head.Pieces.push_back(std::move(Each));
  }
  llvm::append_values(
      Head.Pieces, Piece::lines("};\nHONE_LOUD", 1),
      definitionOfProved(Tests + " && HONE_IS_TEXT(text_,",
                         "({ " + stringOf(U, File, {Open, Close + 1}) + " })",
                         ")"),
      Piece::lines("#define HONE_MEMBER_BODY(text_) \\\nif (HONE_TRY(\"" +
                   D.About.Name + "\", HONE_PROVED(#text_))) \\\nreturn " +
                   Class + "::" + Enter + Copy.Arguments +
                   "; \\\n__extension__ text_\n#elif defined(__GNUC__)\n"
                   "#define HONE_MEMBER_BODY __extension__\n#else\n"
                   "#define HONE_MEMBER_BODY(text_) HONE_OPENED text_\n#endif"),
      Piece::lines("HONE_MEMBER_BODY(({", 1));

  Block Tail{File.gapAfter(*File.offsetOf(Method.getLocation()), Close),
             {Piece::lines("}));", 1),
              Piece::lines("}\n#undef HONE_PROVED\n#undef HONE_MEMBER_HEAD\n"
                           "#undef HONE_MEMBER_BODY")},
             Block::Tail};
  llvm::append_values(D.Result.Blocks, Front, Head, Tail);
  return std::nullopt;
}

} // namespace hone
