// The dependences take each iteration to have its own private variables. Here
// each gets a scope, and a cell for every iteration that is under way in it.
// Elements get a buffer only where nothing else in its scope can touch them.

#include "schedule/Generator.h"

using namespace llvm;

namespace hone::schedule {

std::vector<int> Generator::usersOf(int Array) const {
  std::vector<int> Users;
  for (auto [Number, Each] : enumerate(Nest.Statements))
    if (any_of(Each.Uses, [&](const Use &U) { return U.Array == Array; }))
      Users.push_back(Number);
  return Users;
}

/// The innermost loop that \p Along tells apart, if it is one function of the
/// iteration to which \p Array belongs. With all loops covered, the values of
/// such functions settle that iteration, from the outermost counter inwards.
int Generator::coveredBy(const Axis &Along, int Array) const {
  std::vector<int> Users = usersOf(Array),
                   Homes = Nest.loopsTo(Nest.Arrays[Array].Home);
  if (!all_of(Users, [&](int Each) {
        return Along.contains(Each) && Along.at(Each) == Along.at(Users[0]);
      }))
    return None;
  int Innermost = None;
  for (AtomId Id : Along.at(Users[0]).atoms()) {
    int Loop = Nest.loopOf(Id);
    if (Loop != None && !is_contained(Homes, Loop))
      return None;
    Innermost = std::max(Innermost, Loop);
  }
  return Innermost;
}

/// Whether each iteration's uses of \p Array stay within one run of one child.
bool Generator::passesOn(const Schedule &N, int Array) const {
  if (N.Kind == Schedule::Loop || N.Kind == Schedule::Tile)
    return coveredBy(N.Along, Array) != None;
  if (N.Kind != Schedule::Sequence)
    return N.Kind != Schedule::Run;
  std::vector<int> Users = usersOf(Array),
                   Homes = Nest.loopsTo(Nest.Arrays[Array].Home);
  return all_of(N.Children, [&](const Schedule &Child) {
    auto TakenOf = [&](int User) {
      return Child.Only.contains(User) ? Child.Only.at(User) : Constraints();
    };
    for (const Polynomial &Each : TakenOf(Users[0]))
      for (AtomId Id : Each.atoms())
        if (Nest.loopOf(Id) != None && !is_contained(Homes, Nest.loopOf(Id)))
          return false;
    return all_of(Users, [&](int Each) {
      return Child.has(Each) == Child.has(Users[0]) &&
             TakenOf(Each) == TakenOf(Users[0]);
    });
  });
}

void Generator::openVariables(const Schedule &N, Point &At, Code &Scope,
                              Codes &After) {
  // Variables whose last iteration is the same are kept together.
  struct Kept {
    isl::set Last;
    int Statement, Home;
    Code Made;
  };
  std::vector<Kept> All;
  for (int Array : to_vector(At.Homeless)) {
    std::vector<int> Users = usersOf(Array);
    if (none_of(Users, [&](int Each) { return At.Left.contains(Each); }) ||
        passesOn(N, Array))
      continue;
    const Setter *Outlives = nullptr;
    for (const Setter &Each : Nest.Setters)
      Outlives = Each.Array == Array ? &Each : Outlives;
    At.Homeless.erase(Array);
    if (N.Kind == Schedule::Run && Nest.Arrays[Array].IsDeclaredByUse)
      continue;

    int Home = Nest.Arrays[Array].Home;
    Place Own{int(Result.Buffers.size()), {}, Users};
    Buffer &Made = Result.Buffers.emplace_back(Array);
    for (int Loop : Nest.loopsTo(Home)) {
      if (any_of(At.Fixed, [&](const Axis &Each) {
            return coveredBy(Each, Array) == Loop;
          }))
        continue;
      auto Tile = find_if(reverse(At.Tiles), [&](const Strip &Each) {
        return coveredBy(Each.Along, Array) == Loop;
      });
      if (Tile == At.Tiles.rend())
        return void(IsValid = false);
      Own.Dimensions.push_back(*Tile);
      Made.Extents.push_back(Tile->Extent);
    }
    Scope.Buffers.push_back(Own.Buffer);
    At.Places.push_back(Own);
    if (!Outlives || !At.Left.contains(Users[0]))
      continue;
    isl::set Last = cached(Lasts, Outlives, [&] {
                      return Sets.lastOf(*Outlives);
                    }).intersect(At.Left[Users[0]].Domain);
    for (int Inner : Nest.Statements[Users[0]].Loops)
      if (!is_contained(Nest.loopsTo(Home), Inner))
        Last = Sets.without(Last, Nest.Loops[Inner].Counter);
    auto Same = find_if(All, [&](const Kept &Each) {
      return Each.Home == Home && Each.Last.is_equal(Last).is_true();
    });
    (Same == All.end()
         ? All.emplace_back(Last, Users[0], Home, Code{Code::Keep})
         : *Same)
        .Made.Buffers.push_back(Own.Buffer);
  }
  for (const Kept &Each : All)
    append_range(After, leaves(Each.Made, At, Each.Statement, Each.Last,
                               Nest.loopsTo(Each.Home)));
}

bool Generator::canHold(const Holding &Wanted, const Place &Own,
                        const Point &At) {
  const Statement &First = Nest.Statements[Wanted.Statement];
  const Use &Held = *find_if(
      First.Uses, [&](const Use &Each) { return Each.Text == Wanted.Text; });
  isl::set Domain = At.Left.at(Wanted.Statement)
                        .Domain.intersect(Sets.where(Wanted.Only))
                        .intersect(At.Context);
  // One cell is one element.
  isl::set Twice = Domain.intersect(Sets.primed(Domain)), SameCell = Twice;
  for (const Strip &Each : Own.Dimensions) {
    const Polynomial &Index = Each.Along.at(Wanted.Statement);
    SameCell = SameCell.intersect(Sets.equal(Index, Sets.primed(Index)));
  }
  for (int Loop : Held.Names)
    if (Polynomial Counter = atom(Nest.Loops[Loop].Counter);
        !SameCell.is_subset(Sets.equal(Counter, Sets.primed(Counter)))
             .is_true())
      return false;

  bool Writes = false, IsCertain = false;
  for (int User : Own.Users)
    for (const Use &Each : Nest.Statements[User].Uses)
      if (Each.Text == Wanted.Text) {
        Writes |= Each.Writes;
        IsCertain |= Each.IsCertain;
      }
  // A store that the original might not make could race, or fault.
  if (Writes && (!Wanted.Only.empty() || none_of(Own.Users, [&](int User) {
        return any_of(Nest.Statements[User].Uses, [&](const Use &Each) {
          return Each.Text == Wanted.Text && Each.Writes && Each.IsCertain;
        });
      })))
    return false;
  if (!IsCertain || (Writes && !Twice.intersect(Sets.meetings(Held, Held))
                                    .is_subset(SameCell)
                                    .is_true()))
    return false;
  for (const auto &[Number, Other] : At.Left)
    for (const Use &Each : Nest.Statements[Number].Uses)
      if (Each.Array == Held.Array && (Writes || Each.Writes) &&
          !(Each.Text == Wanted.Text && is_contained(Own.Users, Number)) &&
          !isEmpty(Domain.intersect(Sets.primed(Other.Domain))
                       .intersect(Sets.meetings(Held, Each))))
        return false;
  return true;
}

void Generator::openHolding(const Holding &Wanted, Point &At, Code &Scope,
                            Codes &After) {
  if (!At.Left.contains(Wanted.Statement) ||
      any_of(At.Places, [&](const Place &Each) {
        return Result.Buffers[Each.Buffer].Text == Wanted.Text &&
               is_contained(Each.Users, Wanted.Statement);
      }))
    return;
  const Statement &First = Nest.Statements[Wanted.Statement];
  const Remainder &Left = At.Left.at(Wanted.Statement);
  Place Own{int(Result.Buffers.size()), Wanted.Dimensions, {}, Wanted.Only};
  Buffer Made{.Statement = Wanted.Statement,
              .Text = Wanted.Text,
              .IsOnHeap = Wanted.IsOnHeap};
  const Use *Held = nullptr;
  bool Writes = false;
  for (const auto &[Number, Other] : At.Left)
    for (const Use &Each : Nest.Statements[Number].Uses)
      if (Each.Text == Wanted.Text &&
          Nest.Statements[Number].Loops == First.Loops &&
          Other.Domain.is_equal(Left.Domain).is_true()) {
        Own.Users.push_back(Number);
        Made.Array = (Held = &Each)->Array;
        Writes |= Each.Writes;
      }
  if (Own.Users.empty() || !canHold(Wanted, Own, At)) {
    IsValid &= !Wanted.IsNeeded;
    return;
  }

  std::vector<Schedule> Nested;
  isl::set Domain = Left.Domain.intersect(Sets.where(Wanted.Only));
  for (Strip &Each : Own.Dimensions) {
    Polynomial Index = Each.Along.at(Wanted.Statement);
    Each.Along.clear();
    for (int User : Own.Users)
      Each.Along[User] = Index;
    Made.Extents.push_back(Each.Extent);
    Nested.push_back({.Kind = Schedule::Loop,
                      .Along = Each.Along,
                      .Iterator = Sets.newAtom(),
                      .Source = Each.Source,
                      .IsVector = &Each == &Own.Dimensions.back()});
    if (Polynomial Last = Each.Origin + Each.Extent - 1;
        !Wanted.IsOnHeap && At.Context.intersect(Sets.withoutCounters(Domain))
                                .is_subset(Sets.withoutCounters(
                                    Domain.intersect(Sets.equal(Index, Last))))
                                .is_true())
      std::tie(Nested.back().Origin, Nested.back().Extent) =
          std::pair(Each.Origin, Each.Extent);
  }
  Result.Buffers.push_back(Made);
  Scope.Buffers.push_back(Own.Buffer);
  At.Places.push_back(Own);
  Point Copying = At;
  Copying.Left = {{Wanted.Statement, {Domain, Left.Solved}}};
  auto Copy = [&](Code::CodeKind Kind) {
    return loops(Nested, Copying, [&](const Point &In) {
      const Remainder &Copied = In.Left.begin()->second;
      for (int Loop : Held->Names)
        IsValid &= Copied.Solved.contains(Nest.Loops[Loop].Counter);
      return leaf({.Kind = Kind, .Buffers = {Own.Buffer}}, In);
    });
  };
  append_range(Scope.Body, Copy(Code::Fill));
  if (Writes)
    append_range(After, Copy(Code::Drain));
}

void Generator::addPlaces(Code &Made, const Point &At) {
  for (const Place &Each : At.Places) {
    auto User = find_if(At.Left, [&](const auto &Own) {
      return Made.Kind == Code::Run ? is_contained(Each.Users, Own.first)
                                    : is_contained(Made.Buffers, Each.Buffer);
    });
    if (User == At.Left.end())
      continue;
    isl::set Domain = User->second.Domain.intersect(At.Context);
    if (!Domain.is_subset(Sets.where(Each.Only)).is_true())
      continue;
    std::vector<Polynomial> &Subscripts = Made.Places[Each.Buffer];
    for (const Strip &Side : Each.Dimensions) {
      Polynomial Index = Side.Along.at(Each.Users.front()) - Side.Origin;
      IsValid &= Domain
                     .is_subset(Sets.where(
                         Constraints{Index, Side.Extent - 1 - Index}))
                     .is_true();
      magnitudeOf(Subscripts.emplace_back(User->second.valueOf(Index)));
    }
  }
}

} // namespace hone::schedule
