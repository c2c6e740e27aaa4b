// The keys of the domain, the grid and its points.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "scree/io/case/keys.hpp"

namespace scree::io {
namespace {

// A listed model, with its default values.
struct ListedModel {
  std::string_view name;
  MaterialModel defaults;
};

template <class... Models>
std::vector<ListedModel> listed_models(const std::variant<Models...>& /*any*/) {
  return {{Models::kModel, Models()}...};
}

Keys declared_keys(MaterialModel& model) {
  Keys keys;
  std::visit([&](auto& chosen) { add_parameters(keys, chosen); }, model);
  return keys;
}

// For each key, the words that say which models have it.
std::map<std::string_view, std::string> model_conditions() {
  std::vector<ListedModel> models = listed_models(MaterialModel());
  std::map<std::string_view, std::vector<std::string>> owners;
  for (ListedModel& model : models) {
    for (const Key& key : declared_keys(model.defaults))
      owners[key.name].push_back(in_quotes(model.name));
  }
  std::map<std::string_view, std::string> conditions;
  for (const auto& [key, names] : owners) {
    conditions[key] = fmt::format("with model {}", fmt::join(names, " or "));
    for (const ListedModel& model : models) {
      if (names.size() + 1 == models.size() &&
          std::ranges::count(names, in_quotes(model.name)) == 0)
        conditions[key] = "without model " + in_quotes(model.name);
    }
  }
  return conditions;
}

// The keys of all models, always in the same order. Those that the chosen model lacks do not apply.
// They are bound to spare models, so that they can still be read, refused and documented.
Keys model_keys(MaterialModel& chosen) {
  static const std::map<std::string_view, std::string> conditions = model_conditions();
  thread_local std::array<MaterialModel, std::variant_size_v<MaterialModel>> spares;
  std::ranges::transform(listed_models(chosen), spares.begin(), &ListedModel::defaults);
  const Keys own = declared_keys(chosen);
  Keys keys;
  for (MaterialModel& spare : spares) {
    for (Key key : declared_keys(spare)) {
      if (std::ranges::count(keys, key.name, &Key::name) > 0) continue;
      key.condition.holds = false;
      if (const auto found = std::ranges::find(own, key.name, &Key::name); found != own.end())
        key = *found;
      if (key.condition.text.empty()) key.condition.text = conditions.at(key.name);
      keys.push_back(key);
    }
  }
  return keys;
}

}  // namespace

Keys keys_of(Domain& domain) {
  const std::vector<std::string_view> kinds{"slip", "stick", "open", "absorbing"};
  return {
      Key{"box", &domain.box, "m", "Lowest and highest corner"}.required(),
      Key{"walls", one_of(domain.walls, kinds), "", "The four sides"},
      Key{"floor", one_of(domain.floor, kinds), "",
          "The bottom. An absorbing face [lets the soil's waves "
          "out](earthquakes.md#soil-and-water)"},
      Key{"impedance_ratio", &domain.impedance_ratio, "",
          "The density times the speed of waves under the floor, over that of the soil on it"}
          .in(kPositive)
          .only({R"(with floor "absorbing")", domain.floor == Wall::kAbsorbing}),
      Key{"plane_strain", &domain.plane_strain, "",
          "One layer of points and nodes, or of grains, in x and z, as thick as the box"},
      Key{"periodic", one_of(domain.periodic, {"none", "x", "y", "xy"}), "",
          "Along these axes it has no sides, and points or grains that leave come in again "
          "opposite"},
  };
}

Keys keys_of(GridSettings& grid) {
  return {
      Key{"cell", &grid.cell, "m", "Edge of a cell"}.in(kPositive).required(),
      Key{"step", &grid.step, "s", "Step for points"}.in(kPositive).otherwise(
          "chosen from stability"),
      Key{"points_per_edge", &grid.points_per_edge, "", "Points along each edge of a cell"}.in(
          {.low = 1, .high = 4}),
      Key{"transfer_loss", &grid.transfer_loss, "",
          "The share of APIC's own damping that solids feel, which grows with their stiffness"}
          .in({.low = 0.01, .high = 1})
          .otherwise("[a small, steady loss](methods.md#points)"),
      Key{"sleep", &grid.may_sleep, "",
          "[Tiles at rest](soil.md#sleeping-tiles) are skipped. They always are if a layer wakes"},
  };
}

Keys keys_of(Material& material) {
  MaterialModel& model = material.model;
  Choice models{.get = [&model] { return static_cast<int>(model.index()); },
                .set = [&model](int index) { model = listed_models(model)[index].defaults; }};
  for (const ListedModel& listed : listed_models(model)) models.names.push_back(listed.name);
  const Keys keys{
      Key{"model", models, "",
          "[Its law](methods.md#points). Sand is elastic up to a Drucker-Prager yield surface, and "
          "soil also compacts"}
          .first(),
      Key{"density", &material.density, "kg/m³", "Bulk density; of a solid with pores, when dry"}
          .in(kPositive)
          .required(),
  };
  return keys + model_keys(model);
}

Keys keys_of(Probe& probe) {
  const bool may_be_on = probe.is_load() || probe.is_flux();
  const bool has_box = may_be_on || probe.quantity == ProbeQuantity::kStress;
  return {
      Key{"name", &probe.name, "", "Its column"}.required(),
      Key{"quantity",
          one_of(probe.quantity, {"pressure", "surface", "force", "flow", "stress", "moment",
                                  "discharge", "tracer"}),
          "", "[What it measures](measuring.md#probes)"},
      Key{"position", &probe.position, "m",
          "For a surface, z plays no part. A moment is taken about it, and a tracer follows the "
          "point that starts nearest"}
          .only({"for a pressure, a surface, a moment or a tracer",
                 !has_box || probe.quantity == ProbeQuantity::kMoment})
          .required(),
      Key{"on", &probe.on, "",
          "The `name` of the piece of terrain or the fence that takes a load, or \"stems\". Or "
          "that "
          "of the line or the fence that a flow crosses"}
          .only({"for a force, a moment, a flow or a discharge", may_be_on})
          .otherwise("whatever is in `box`"),
      Key{"box", &probe.box, "m",
          "Around what takes a load, or around the matter of a stress. Without `on`, a flow passes "
          "its thinnest side"}
          .only({"for a stress, or for those without `on`", has_box && !probe.on})
          .required(),
  };
}

}  // namespace scree::io
