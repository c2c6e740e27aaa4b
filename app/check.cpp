// scree check: reads everything, says what it understood, and runs nothing.
#include <fmt/core.h>

#include "scree/app/commands.hpp"
#include "scree/app/console.hpp"
#include "scree/app/prepared_case.hpp"
#include "scree/io/catalyst/catalyst.hpp"

namespace scree::app {
namespace {

void print_row(const std::string& label, const std::string& text) {
  print(fmt::format("{:<11} {}\n", label, text));
}

std::string point_text(Vec3 p) { return fmt::format("({:.10g}, {:.10g}, {:.10g})", p.x, p.y, p.z); }

std::string box_text(const Box& box) {
  return fmt::format("from {} to {} m", point_text(box.low), point_text(box.high));
}

void describe_terrain(const io::Case& input, const Scene& scene) {
  for (std::size_t i = 0; i < scene.terrain.size(); ++i) {
    const io::TerrainEntry& entry = input.terrain[i];
    const auto& [mesh, ground] = scene.terrain[i];
    print_row(fmt::format("terrain.{}", i),
              fmt::format("{}: {} triangles {}", entry.file ? entry.file->string() : "profile",
                          mesh.triangles.size(), box_text(mesh.bounds())));
    print_row("", fmt::format("ground \"{}\": friction {:g}, restitution {:g}, drag {:g} /m",
                              entry.ground, ground.friction, ground.restitution, ground.drag));
  }
}

std::string shape_name(const io::BlockEntry& block) {
  if (block.file) return block.file->string();
  if (block.shape == io::Primitive::kSphere) return "sphere";
  return block.shape == io::Primitive::kBox ? "box" : "EOTA block";
}

// Blocks of one shape and density share a row.
void describe_blocks(const io::Case& input, const Scene& scene) {
  std::map<std::pair<int, double>, std::vector<std::size_t>> kinds;
  for (std::size_t id = 0; id < scene.blocks.size(); ++id) {
    kinds[{scene.blocks[id].shape, scene.blocks[id].density}].push_back(id);
  }
  for (const auto& [kind, ids] : kinds) {
    const Shape& shape = scene.shapes[kind.first];
    const Vec3 size = shape.surface.bounds().size();
    print_row(
        fmt::format("block.{}", ids[0]),
        fmt::format("{}: {:.3g} x {:.3g} x {:.3g} m, volume {:.6g} m3, mass {:.6g} kg, at {}{}",
                    shape_name(input.blocks[ids[0]]), size.x, size.y, size.z, shape.volume,
                    shape.volume * kind.second, point_text(scene.blocks[ids[0]].position),
                    ids.size() > 1 ? fmt::format("; {} more like it", ids.size() - 1) : ""));
  }
}

void describe_fills(const Scene& scene) {
  for (std::size_t i = 0; i < scene.fills.size(); ++i) {
    const Fill& fill = scene.fills[i];
    const Material& material = scene.materials[fill.material];
    print_row(fmt::format("fill.{}", i),
              fmt::format("\"{}\" (material {}, {:g} kg/m3) {}", material.name, fill.material,
                          material.density, box_text(fill.box)));
  }
}

void describe_needs(const Scene& scene, const Forecast& needs) {
  if (!scene.fills.empty()) {
    print_row("points",
              fmt::format("about {:.0f}, in cells of {:g} m", needs.points, scene.grid.cell));
  }
  for (const auto& [label, step] :
       {std::pair("block step", needs.block_step), std::pair("point step", needs.point_step)}) {
    if (step == 0) continue;
    print_row(label, fmt::format("{:.3g} s, about {:.0f} steps", step, scene.run.duration / step));
  }
  print_row("memory", fmt::format("about {} of data on one rank, and {} for each further rank",
                                  bytes_text(needs.point_bytes + needs.shared_bytes),
                                  bytes_text(needs.shared_bytes)));
}

}  // namespace

int check(const std::filesystem::path& case_file, const std::vector<std::string>& settings) {
  const KokkosSession kokkos;
  const Warn warn = warning_printer();
  const PreparedCase prepared = prepare_case(case_file, settings, warn);
  const auto& [input, scene, needs] = prepared;
  if (input.catalyst) io::check_catalyst(*input.catalyst);

  if (!input.title.empty()) print_row("title", input.title);
  print_row("run", fmt::format("{:g} s{}, gravity {} m/s2", scene.run.duration,
                               scene.run.stop_at_rest ? " or until rest" : "",
                               point_text(scene.run.gravity)));
  if (scene.domain) {
    print_row("domain",
              box_text(scene.domain->box) + (scene.domain->plane_strain ? ", plane strain" : ""));
  }
  describe_terrain(input, scene);
  describe_blocks(input, scene);
  describe_fills(scene);
  describe_needs(scene, needs);
  // Only a warning, since the case may be meant for another machine.
  if (const auto shortage = memory_shortage(prepared, *single_rank())) warn(*shortage);
  return 0;
}

}  // namespace scree::app
