// Reads a crowd's tables from a checkpoint.
#include <algorithm>

#include "scree/solver/dem/crowd/manifold_store.hpp"

namespace scree::dem::crowd {
namespace {

// Scree 0.1 stored each manifold with a fixed number of slots for its points.
struct PairSlot {
  Vec3 anchor_a, anchor_b, force;
};
struct GroundSlot : PairSlot {
  Vec3 normal;
  double surface;
};

template <class Slot, int kSlots>
struct SlottedManifold {
  static constexpr bool kIsGround = std::is_same_v<Slot, GroundSlot>;

  ContactManifold manifold;
  Bond bond;
  std::array<Slot, kSlots> slots;
  int id = 0, pair_count = 0, is_bonded = 0;
  DragInterval drag;
  Vec3 position;

  static void serialize(auto& self, const auto& visit) {
    visit("count", self.manifold.point_count);
    visit("reach", self.manifold.margin);
    visit("place", self.position);
    visit("turn", self.manifold.orientation);
    visit("borne", self.manifold.normal_force);
    visit(kIsGround ? "anchor" : "bond", self.bond);
    visit(kIsGround ? "feet" : "spots", self.slots);
    if constexpr (kIsGround) {
      visit("id", self.id), visit("pair_count", self.pair_count), visit("drag", self.drag);
    } else {
      visit("other", self.manifold.other), visit("parts", self.manifold.parts);
      visit("normal", self.manifold.axis), visit("is_bonded", self.is_bonded);
    }
  }

  void append_to(CrowdTables& tables, int owner) {
    const Vec3 origin = kIsGround ? position : Vec3{};
    manifold.position = position - origin;
    for (int p = 0; p < manifold.point_count; ++p) {
      const Slot& slot = slots.at(p);
      ManifoldPoint point{slot.anchor_a, slot.anchor_b - origin, manifold.axis, slot.force};
      if constexpr (kIsGround)
        point.normal = slot.normal, point.surface = static_cast<int>(slot.surface);
      tables.points.push_back({owner, point});
    }
    if (kIsGround ? bond.strength.holds() : is_bonded != 0)
      manifold.bond = 0, tables.bonds.push_back({owner, bond});
    else if (kIsGround)
      manifold.rolling_torque = bond.torque;
    tables.manifolds.push_back({owner, manifold});
  }
};

CrowdTables read_slotted_tables(const SavedState& saved) {
  CrowdTables tables;
  const std::vector<double> rows = saved.read_all("crowd/owner_stir_load", 3);
  for (std::size_t n = 0; n < rows.size(); n += 3)
    tables.states.push_back(
        {static_cast<int>(n / 3), {static_cast<int>(rows[n + 1]), static_cast<int>(rows[n + 2])}});
  std::vector<SlottedManifold<GroundSlot, 8>> grounds(saved.rows("footings/id"));
  std::vector<SlottedManifold<PairSlot, 4>> pairs(saved.rows("pairs/other"));
  saved.restore_all("footings", std::span(grounds));
  saved.restore_all("pairs", std::span(pairs));
  std::vector<bool> has_ground(tables.states.size());
  for (std::size_t pair = 0; auto& ground : grounds) {
    CrowdState& state = tables.states.at(ground.id).item;
    state.drag = ground.drag, state.ground_origin = ground.position;
    has_ground[ground.id] = true;
    ground.append_to(tables, ground.id);
    for (int n = 0; n < ground.pair_count; ++n) pairs.at(pair++).append_to(tables, ground.id);
  }
  for (const auto& state : tables.states) {
    if (!has_ground[state.id]) tables.manifolds.push_back({state.id});
  }
  return tables;
}

}  // namespace

CrowdTables read_crowd_tables(const SavedState& saved, const std::vector<bool>& is_own) {
  const bool is_slotted = saved.rows("crowd/owner_stir_load") > 0;
  CrowdTables tables = is_slotted ? read_slotted_tables(saved) : CrowdTables{};
  tables.each([&]<class Row>(const std::string& name, std::vector<Row>& table) {
    std::erase_if(table, [&](const Row& row) { return !is_own.at(row.id); });
    if (saved.rows(name + "/id") > 0) {
      const std::vector<double> ids = saved.read_all(name + "/id");
      const auto is_wanted = [&](double id) { return is_own.at(static_cast<std::size_t>(id)); };
      table.reserve(std::ranges::count_if(ids, is_wanted));
      saved.restore_rows<Row>(name, std::ssize(ids), [&](std::int64_t row) {
        return is_wanted(ids[row]) ? &table.emplace_back() : nullptr;
      });
    }
    std::ranges::stable_sort(table, {}, &Row::id);
  });
  return tables;
}

}  // namespace scree::dem::crowd
