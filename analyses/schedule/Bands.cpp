#include "schedule/Bands.h"

#include <isl/schedule.h>
#include <isl/schedule_node.h>

using namespace llvm;

namespace hone::schedule {
namespace {

/// The counters of a statement's \p Loops as the dimensions of a set.
isl::multi_id tupleOf(Instances &Sets, int Statement, ArrayRef<int> Loops,
                      bool IsPrimed) {
  isl::id_list Ids(Sets.context(), Loops.size());
  for (int Each : Loops) {
    Polynomial Counter = atom(Sets.Nest.Loops[Each].Counter);
    Ids = Ids.add(
        Sets.idOf(*(IsPrimed ? Sets.primed(Counter) : Counter).asAtom()));
  }
  return isl::multi_id(
      isl::space::unit(Sets.context())
          .add_named_tuple("S" + std::to_string(Statement), Loops.size()),
      Ids);
}

/// More pairs in fewer constraints, which spares the scheduler seconds.
isl::map simplified(isl::map Pairs) {
  int Parameters = isl_map_dim(Pairs.get(), isl_dim_param);
  return isl::manage(isl_map_simple_hull(isl_map_remove_divs(
      isl_map_project_out(Pairs.release(), isl_dim_param, 0, Parameters))));
}

/// Inexact unless \p Value is one affine function with whole coefficients.
Polynomial polynomialOf(Instances &Sets, const isl::pw_aff &Value,
                        ArrayRef<int> Loops) {
  Polynomial Result = Polynomial::inexact();
  if (isl_pw_aff_n_piece(Value.get()) != 1)
    return Result;
  (void)Value.foreach_piece([&](const isl::set &, const isl::aff &Own) {
    auto Coefficient = [&](isl_dim_type Type, int Position) {
      return isl::manage(isl_aff_get_coefficient_val(Own.get(), Type, Position))
          .get_num_si();
    };
    if (isl_aff_dim(Own.get(), isl_dim_div) != 0)
      return isl::stat::error();
    Result = Own.constant_val().get_num_si();
    for (auto [Position, Each] : enumerate(Loops))
      Result = Result + atom(Sets.Nest.Loops[Each].Counter) *
                            Coefficient(isl_dim_in, Position);
    for (int I = 0; I < isl_aff_dim(Own.get(), isl_dim_param); ++I)
      Result = Result + atom(Solver::atomOf(isl_aff_get_dim_name(
                            Own.get(), isl_dim_param, I))) *
                            Coefficient(isl_dim_param, I);
    return isl::stat::ok();
  });
  return Result;
}

} // namespace

std::vector<Axis> permutableBandOf(Instances &Sets, const Group &All,
                                   size_t Depth) {
  constexpr size_t MaxStatements = 8;
  constexpr int MaxCoefficient = 4, MaxShift = 16;
  if (All.size() > MaxStatements)
    return {};
  isl::union_set Domain = isl::union_set::empty(Sets.context());
  for (const auto &[Number, Loops] : All)
    Domain =
        Domain.unite(Sets.domainOf(Sets.Nest.Statements[Number])
                         .unbind_params(tupleOf(Sets, Number, Loops, false)));
  isl::union_map Pairs = isl::union_map::empty(Sets.context());
  for (const Dependence &Each : Sets.dependences())
    if (Each.Level >= Depth && All.contains(Each.From) && All.contains(Each.To))
      Pairs = Pairs.unite(simplified(
          Each.Pairs
              .unbind_params(tupleOf(Sets, Each.To, All.at(Each.To), true))
              .unbind_params_insert_domain(
                  tupleOf(Sets, Each.From, All.at(Each.From), false))));

  isl_ctx *Context = Sets.context().get();
  isl_options_set_schedule_max_coefficient(Context, MaxCoefficient);
  isl_options_set_schedule_max_constant_term(Context, MaxShift);
  isl_options_set_schedule_maximize_band_depth(Context, 1);
  isl_options_set_schedule_whole_component(Context, 1);
  isl_options_set_schedule_treat_coalescing(Context, 0);
  isl::schedule Found = isl::schedule_constraints::on_domain(Domain)
                            .set_validity(Pairs)
                            .compute_schedule();
  isl::schedule_node Top = Found.root().child(0);
  if (Top.is_null() ||
      isl_schedule_node_get_type(Top.get()) != isl_schedule_node_band)
    return {};
  isl::multi_union_pw_aff Members =
      isl::manage(isl_schedule_node_band_get_partial_schedule(Top.get()));
  std::vector<Axis> Band(isl_schedule_node_band_n_member(Top.get()));
  for (auto [Position, Member] : enumerate(Band))
    for (const auto &[Number, Loops] : All) {
      isl::space Space = tupleOf(Sets, Number, Loops, false).space();
      Member[Number] = polynomialOf(Sets,
                                    isl::manage(isl_union_pw_aff_extract_pw_aff(
                                        Members.at(Position).release(),
                                        Space.add_unnamed_tuple(1).release())),
                                    Loops);
      if (!Member[Number].isExact())
        return {};
    }
  return Band;
}

std::vector<Group> componentsOf(Instances &Sets, const Group &All,
                                size_t Depth) {
  const AffineNest &Nest = Sets.Nest;
  std::set<std::pair<int, int>> Leads;
  for (const Dependence &Each : Sets.dependences())
    if (Each.Level >= Depth && All.contains(Each.From) &&
        All.contains(Each.To)) {
      Leads.emplace(Each.From, Each.To);
      // A variable would need a cell for every iteration.
      if (int Home = Nest.Arrays[Each.Array].Home;
          Home != None && Nest.loopsTo(Home).size() > Depth)
        Leads.emplace(Each.To, Each.From);
    }
  auto Statements = to_vector(make_first_range(All));
  for (int Via : Statements)
    for (int From : Statements)
      for (int To : Statements)
        if (Leads.contains({From, Via}) && Leads.contains({Via, To}))
          Leads.emplace(From, To);

  std::vector<Group> Parts;
  while (!Statements.empty()) {
    int Next = *find_if(Statements, [&](int Own) {
      return all_of(Statements, [&](int Other) {
        return !Leads.contains({Other, Own}) || Leads.contains({Own, Other});
      });
    });
    Group &Part = Parts.emplace_back();
    for (int Each : Statements)
      if (Each == Next || Leads.contains({Each, Next}))
        Part[Each] = All.at(Each);
    erase_if(Statements, [&](int Each) { return Part.contains(Each); });
  }
  return Parts;
}

} // namespace hone::schedule
