// The kernels' tests and benchmarks in one program, which can be taken to a bare GPU host.
#include <gtest/gtest.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <fstream>
#include <iostream>

#include "scree/solver/driver/simulation.hpp"
#include "scree/tests/kit/profile.hpp"
#include "scree/tests/kit/table.hpp"

namespace scree::kit {
namespace {

struct Options {
  std::vector<std::string> only;
  std::string against, save;
  bool profile = false;

  bool wants(const std::string& name) const {
    return only.empty() || std::ranges::count(only, name) > 0;
  }
};

void declare(CLI::App& app, Options& options) {
  std::vector<std::string> names{"tests"};
  for (const Benchmark& benchmark : benchmarks()) names.emplace_back(benchmark.name);
  app.add_option("parts", options.only, "What to run; all by default")->check(CLI::IsMember(names));
  app.add_option("--save", options.save, "Write the benchmarks' results to this file");
  app.add_option("--against", options.against, "Compare them with the file of another build")
      ->check(CLI::ExistingFile);
  app.add_flag("--profile", options.profile, "List each benchmark's kernels and copies");
}

bool run(const Options& options) {
  std::ifstream given(options.against);
  const Results reference = read(given);

  const KokkosSession kokkos;
  bool passed = !options.wants("tests") || RUN_ALL_TESTS() == 0;
  std::cout << backend_name() << '\n';
  Stopwatch clock;
  Profiler profiler(std::cout);
  Results results;
  for (const Benchmark& benchmark : benchmarks()) {
    if (!options.wants(benchmark.name)) continue;
    const Measurement& measured = results[benchmark.name] =
        benchmark.run(options.profile ? profiler : clock);
    passed &=
        print_rows(std::cout, benchmark, measured, options.against.empty() ? nullptr : &reference);
  }
  if (options.save.empty()) return passed;
  std::ofstream saved(options.save);
  write(saved, results);
  if (!saved.flush()) throw std::runtime_error("cannot write " + options.save);
  return passed;
}

}  // namespace
}  // namespace scree::kit

int main(int argc, char** argv) try {
  testing::InitGoogleTest(&argc, argv);
  CLI::App app("Runs the tests and benchmarks of Scree's kernels.", "scree-kit");
  scree::kit::Options options;
  scree::kit::declare(app, options);
  CLI11_PARSE(app, argc, argv);
  return scree::kit::run(options) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "scree-kit: " << error.what() << '\n';
  return 2;
}
