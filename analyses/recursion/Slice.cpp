#include "hone/analyses/recursion/Slice.h"

#include "clang/AST/Attr.h"

namespace hone::recursion {

const clang::VarDecl *Array::storage() const {
  if (IsPointee || Parent)
    return IsPointee ? nullptr : Parent->storage();
  bool IsAlias =
      llvm::any_of(Root->getMostRecentDecl()->attrs(),
                   llvm::IsaPred<clang::AliasAttr, clang::AsmLabelAttr>);
  return IsAlias ? nullptr : Root;
}

std::string Array::subscripted(unsigned Times) const {
  std::string Text = Spelling;
  while (Times-- > 0)
    Text += "[0]";
  return Text;
}

void Effects::add(const Effects &More) {
  llvm::append_range(Accesses, More.Accesses);
  llvm::append_range(Bounds, More.Bounds);
  llvm::append_range(Observed, More.Observed);
  LiveIn.insert_range(More.LiveIn);
  Assigned.insert_range(More.Assigned);
  for (auto Member : {&Effects::Opaque, &Effects::Ordered, &Effects::Escape})
    if (!(this->*Member))
      this->*Member = More.*Member;
  ErrorNumbers.insert(More.ErrorNumbers.begin(), More.ErrorNumbers.end());
}

bool Slice::isReadable(const Array &Memory) const {
  return Certain.contains(&Memory) ||
         (!Memory.IsPointee && (!Memory.Parent || isReadable(*Memory.Parent)));
}

std::vector<Polynomial> Statement::timeInFrame() const {
  std::vector<Polynomial> Time;
  for (const Level &Each : Loops)
    llvm::append_values(Time, Polynomial(Each.Position),
                        atom(Each.Counter) * (Each.Step < 0 ? -1 : 1));
  Time.emplace_back(Position);
  return Time;
}

} // namespace hone::recursion
