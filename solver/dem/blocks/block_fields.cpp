// What results and the public interface see of blocks.
#include "scree/solver/core/text.hpp"
#include "scree/solver/dem/blocks/block_module.hpp"
#include "scree/solver/dem/blocks/blocks.hpp"
#include "scree/solver/dem/fracture/damaged_surface.hpp"
#include "scree/solver/geometry/mesh_fields.hpp"

namespace scree::dem {
namespace {

void require_free(const Scene& scene, const BlockRecord& block, const BlockVelocity& wanted) {
  if (!block.is_present() || block.held_by >= 0 || block.release->is_fixed) {
    throw bad_input(text("block ", block.id,
                         " is fixed, has left, has broken or hangs in a fence, so it cannot be "
                         "given a motion"));
  }
  if (scene.domain && scene.domain->plane_strain &&
      (wanted.velocity.y != 0 || wanted.spin.x != 0 || wanted.spin.z != 0)) {
    throw bad_input(text("with domain.plane_strain, block ", block.id,
                         " can move only in x and z, and spin only about y"));
  }
}

// Only rows that differ from the present state count, so the other blocks keep their bits and
// their sleep. Any rank may change any of its rows. If several change one, the highest wins.
bool set_motion(const Scene& scene, std::span<const BlockRecord> records,
                Vec3 BlockVelocity::* part, std::span<const double> values, Blocks& blocks,
                const Communicator& ranks) {
  std::vector<BlockVelocity> changes;
  ranks.fail_together([&] {
    for (std::size_t row = 0; row < records.size(); ++row) {
      BlockVelocity wanted{records[row].id, records[row].velocity, records[row].spin};
      const Vec3 value{values[3 * row], values[3 * row + 1], values[3 * row + 2]};
      if (std::exchange(wanted.*part, value) == value) continue;
      require_free(scene, records[row], wanted);
      changes.push_back(wanted);
    }
  });
  changes = ranks.allgather(changes);
  if (!changes.empty()) blocks.set_velocities(changes);
  return !changes.empty();
}

}  // namespace

FieldSet block_surfaces(const Scene& scene, std::vector<BlockRecord> records, double time,
                        const Communicator& ranks) {
  const auto blocks = std::make_shared<const std::vector<BlockRecord>>(std::move(records));
  std::vector<OwnedMesh> meshes;
  std::vector<double> damage, marks;
  bool any_brittle = false;
  for (const BlockRecord& block : *blocks) {
    const BlockRelease& given = *block.release;
    any_brittle = any_brittle || given.damage->rock.takes_damage();
    if (!block.is_present() || ranks.rank() > 0) continue;
    const Shape& shape = given.shape_in(scene.shapes);
    meshes.push_back({borrowed(shape.surface), block.id});
    if (given.damage->blows.empty()) {
      damage.resize(damage.size() + shape.surface.vertices.size());
      marks.resize(damage.size());
      continue;
    }
    DamagedSurface damaged = damaged_surface(shape, *given.damage, time);
    damage.insert(damage.end(), damaged.damage.begin(), damaged.damage.end());
    marks.insert(marks.end(), damaged.marks.begin(), damaged.marks.end());
    meshes.back().mesh = std::make_shared<const TriangleMesh>(std::move(damaged.mesh));
  }
  const auto each = [&](auto value_at) {
    return each_vertex(meshes, [blocks, value_at](int id, Vec3 vertex) {
      return value_at((*blocks)[id], vertex);
    });
  };
  using Record = const BlockRecord&;
  FieldSet set = joined_triangles(meshes);
  set.positions = each([](Record block, Vec3 vertex) {
    return Pose{block.position, rotation_matrix(block.orientation)}.to_world(block.release->scale *
                                                                             vertex);
  });
  set.point_data = {
      {"id", 1, true, each([](Record block, Vec3) { return block.id; })},
      {"velocity", 3, false, each([](Record block, Vec3) { return block.velocity; })},
      {"speed", 1, false, each([](Record block, Vec3) { return norm(block.velocity); })},
      {"kind", 1, true,
       each([](Record block, Vec3) { return static_cast<int>(block.release->kind); })},
      {"entry", 1, true, each([](Record block, Vec3) { return block.release->entry; })}};
  if (!any_brittle) return set;
  set.point_data.push_back({"damage", 1, false, [damage] { return damage; }});
  set.point_data.push_back({"marks", 1, true, [marks] { return marks; }});
  return set;
}

std::vector<FieldArray> block_state(const Scene& scene, std::vector<BlockRecord> records,
                                    Blocks& blocks, const Communicator& ranks) {
  using Record = const BlockRecord&;
  const auto all = std::make_shared<std::vector<BlockRecord>>(std::move(records));
  const auto setter = [&](Vec3 BlockVelocity::* part) {
    return [&scene, &blocks, &ranks, all, part](std::span<const double> values) {
      return set_motion(scene, *all, part, values, blocks, ranks);
    };
  };
  const auto orientations = [all] {
    std::vector<double> values;
    for (Record block : *all) {
      append(values, block.orientation.w);
      append(values, block.orientation.v);
    }
    return values;
  };
  return {
      {"id", 1, true, each_of(all, &BlockRecord::id)},
      {"fate", 1, true, each_of(all, [](Record b) { return static_cast<int>(b.fate); })},
      {"mass", 1, false, each_of(all, &BlockRecord::mass)},
      {"volume", 1, false, each_of(all, &BlockRecord::volume)},
      {"position", 3, false, each_of(all, &BlockRecord::position)},
      {"orientation", 4, false, orientations},
      {"velocity", 3, false, each_of(all, &BlockRecord::velocity),
       setter(&BlockVelocity::velocity)},
      {"spin", 3, false, each_of(all, &BlockRecord::spin), setter(&BlockVelocity::spin)},
      {"kinetic", 1, false, each_of(all, &BlockRecord::kinetic)},
      {"height", 1, false, each_of(all, &BlockRecord::height)},
      {"kind", 1, true, each_of(all, [](Record b) { return static_cast<int>(b.release->kind); })},
      {"entry", 1, true, each_of(all, [](Record b) { return b.release->entry; })},
      {"damage", 1, false, each_of(all, &BlockRecord::damage)},
      {"impulse", 3, false, each_of(all, &BlockRecord::impulse)}};
}

}  // namespace scree::dem
