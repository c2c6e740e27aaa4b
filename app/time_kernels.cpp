// Times the point kernels on a collapsing cube of sand. It needs Kokkos and nothing else, so it can
// be taken to a bare GPU host.
#include <charconv>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "scree/solver/driver/simulation.hpp"

namespace {

// 0 if the text is anything else.
int whole_number(const char* text) {
  int number = 0;
  const char* end = text + std::strlen(text);
  return std::from_chars(text, end, number).ptr == end ? number : 0;
}

scree::Scene sand_cube(int cells, int steps) {
  constexpr double kCell = 0.0125, kStep = 1.5e-4;
  const double side = cells * kCell;
  scree::Scene scene;
  scene.run = {.duration = steps * kStep, .stop_at_rest = false};
  scene.domain = {{{-side, -side, 0}, scree::uniform(2 * side)}, scree::Wall::kOpen};
  scene.grid = {kCell, kStep};
  scene.materials = {{.density = 1500}};
  scene.fills = {{0, {{}, scree::uniform(side)}}};
  return scene;
}

}  // namespace

int main(int argc, char** argv) try {
  const int cells = argc > 1 ? whole_number(argv[1]) : 32,
            steps = argc > 2 ? whole_number(argv[2]) : 400;
  if (argc > 3 || cells < 1 || cells > 500 || steps < 1) {
    std::fputs("usage: scree-time-kernels [CELLS along the cube, 1 to 500] [STEPS]\n", stderr);
    return 2;
  }
  const scree::KokkosSession kokkos;
  const auto ranks = scree::single_rank();
  const scree::Scene scene = sand_cube(cells, steps);
  scree::Simulation simulation(scene, *ranks, [](const std::string&) {});

  const auto start = std::chrono::steady_clock::now();
  while (!simulation.finished()) simulation.step();
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;

  const scree::Totals totals = simulation.totals();
  std::printf("%s: mean height %.4f m, %.2f million point-steps/s\n", scree::backend_name().c_str(),
              totals.potential / (totals.mass * norm(scree::RunSettings{}.gravity)),
              1e-6 * static_cast<double>(simulation.point_steps()) / seconds.count());
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
