#include "hone/analyses/Model.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace hone::model {

void Address::advance(const Subscript &By) {
  if (By.Index == 0)
    return;
  if (Subscripts.empty() || Subscripts.back().Stride != By.Stride) {
    Subscripts.push_back({By.Stride, By.Index});
    return;
  }
  Subscript &Last = Subscripts.back();
  Last.Index = Last.Index + By.Index;
  std::optional<int64_t> Index = Last.Index.asNumber();
  if (!Index || *Index < 0 || !Last.Extent || Last.Extent->asNumber() <= Index)
    Last.Extent.reset();
}

Polynomial Address::bytes() const {
  Polynomial Sum = Offset;
  for (const Subscript &Each : Subscripts)
    Sum = std::move(Sum) + Each.Stride * Each.Index;
  return Sum;
}

std::optional<std::pair<int64_t, int64_t>> Address::offsets() const {
  Polynomial Least = Offset, Greatest = Offset;
  bool IsFixed = all_of(Subscripts, [](const Subscript &Each) {
    return Each.Index.asNumber().has_value();
  });
  for (const Subscript &Each : Subscripts) {
    bool IsBounded = Each.Extent && !IsFixed;
    Least = Least + (IsBounded ? 0 : Each.Stride * Each.Index);
    Greatest =
        Greatest + Each.Stride * (IsBounded ? *Each.Extent - 1 : Each.Index);
  }
  if (!Least.asNumber() || !Greatest.asNumber())
    return std::nullopt;
  return std::pair(*Least.asNumber(), *Greatest.asNumber());
}

std::optional<std::pair<int64_t, int64_t>> Access::span() const {
  std::optional<std::pair<int64_t, int64_t>> Starts = At.offsets();
  if (!Starts || !Size || !Size->asNumber())
    return std::nullopt;
  return std::pair(Starts->first, Starts->second + *Size->asNumber());
}

SmallVector<int> Function::conjunctsOf(int Guard) const {
  SmallSetVector<int, 8> Parts;
  Parts.insert(Guard);
  auto IsAnd = [&](int Each) {
    return Conditions[Each].Kind == Condition::And;
  };
  for (size_t I = 0; I < Parts.size(); ++I)
    if (const Condition &Each = Conditions[Parts[I]]; IsAnd(Parts[I])) {
      Parts.insert(Each.Left);
      Parts.insert(Each.Right);
    }
  return to_vector(make_filter_range(Parts, std::not_fn(IsAnd)));
}

} // namespace hone::model
