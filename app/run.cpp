// scree run: starts the ranks, steps the simulation and records it.
#include <fmt/format.h>

#include "scree/app/console.hpp"
#include "scree/app/launch.hpp"
#include "scree/app/machine.hpp"
#include "scree/app/prepared_case.hpp"
#include "scree/io/write/recorder.hpp"
#include "scree/io/write/result_folder.hpp"
#include "scree/io/write/summary.hpp"

namespace scree::app {
namespace {

namespace fs = std::filesystem;

// A file named case.toml goes by the name of its folder.
fs::path default_folder(const fs::path& case_file) {
  const fs::path file = fs::absolute(case_file).lexically_normal();
  const fs::path folder_name = file.parent_path().filename();
  const bool by_folder = file.filename() == "case.toml" && !folder_name.empty();
  return "results" / (by_folder ? folder_name : file.stem());
}

// One case on all the ranks. Every method is collective, and throws on all ranks alike.
class Run {
 public:
  Run(const RunOptions& options, const MpiRanks& ranks, const Stopwatch& clock)
      : ranks_(ranks), clock_(clock) {
    const Warn warn = speaks() ? warning_printer() : [](const std::string&) {};
    if (options.ranks > 0 && options.ranks != ranks.size()) {
      warn(fmt::format("-n is ignored, as the launcher has set the ranks to {}.", ranks.size()));
    }
    ranks.agree([&] { case_ = prepare_case(options.input, warn); });
    folder_ = options.folder.empty() ? default_folder(case_.input.file) : options.folder;
    io::on_first_rank(ranks, [&] { io::check_result_folder(folder_, options.overwrite); });
    ranks.agree([&] {
      if (const auto shortage = memory_shortage(case_, ranks)) throw bad_input(*shortage);
    });
    try {
      simulation_.emplace(case_.scene, ranks, case_.named(warn));
    } catch (const Error& error) {
      throw case_.named(error);
    }
  }

  // Only this touches the folder.
  void complete() {
    try {
      io::on_first_rank(ranks_,
                        [&] { io::start_results(folder_, io::resolved_case(case_.input)); });
      simulate();
    } catch (const Error& error) {
      throw Error(error.failure(), error.what() + earlier_results_note());
    }
    if (!speaks()) return;
    io::discard_earlier_results(folder_);
    print(
        fmt::format("Simulated {:.6g} s in {} steps, which took {:.1f} s. The results are in {}\n",
                    simulation_->time(), simulation_->steps(), clock_.seconds(), folder_.string()));
  }

 private:
  bool speaks() const { return ranks_.rank() == 0; }

  void simulate() {
    io::Recorder recorder(folder_, case_.input.output, case_.scene, *simulation_, ranks_);
    if (speaks()) {
      print(fmt::format("Running {} on {} rank{}: {} block{}, {} points\n",
                        case_.input.file.string(), ranks_.size(), ranks_.size() == 1 ? "" : "s",
                        case_.scene.blocks.size(), case_.scene.blocks.size() == 1 ? "" : "s",
                        simulation_->points().initial));
    }
    std::optional<Error> failure;
    try {
      step_to_end(recorder);
    } catch (const Error& error) {
      failure = error.failure() == Failure::kCannotWrite ? error : case_.named(error);
    }
    save(recorder, failure);
    if (failure) throw Error(*failure);
  }

  void step_to_end(io::Recorder& recorder) {
    Progress progress(case_.scene.run.duration, output_is_terminal());
    while (!simulation_->finished()) {
      const Stopwatch stepping;
      simulation_->step();
      if (simulation_->finished()) simulation_->conclude();
      if (speaks()) progress.update(simulation_->time(), simulation_->steps());
      stepping_seconds_ += stepping.seconds();
      note_lap();
      if (recorder.due()) recorder.record_due();
    }
  }

  // Twelve laps show the pace over any half, third, quarter or sixth of the run.
  void note_lap() {
    const double due = case_.scene.run.duration * static_cast<double>(laps_.size() + 1) / 12;
    if (simulation_->time() + simulation_->last_step() / 2 < due && !simulation_->finished())
      return;
    laps_.push_back({simulation_->time(), simulation_->points().steps, stepping_seconds_});
  }

  // A failure to save does not hide the failure that ended the run.
  void save(io::Recorder& recorder, const std::optional<Error>& failure) {
    try {
      if (!failure || failure->failure() != Failure::kCannotWrite) recorder.record_end();
      write_summary(failure);
    } catch (const Error& error) {
      if (!failure) throw;
      if (failure->failure() == error.failure()) return;
      throw Error(failure->failure(),
                  fmt::format("{} The state was not saved: {}", failure->what(), error.what()));
    }
  }

  void write_summary(const std::optional<Error>& failure) {
    io::RunReport report{.title = case_.input.title,
                         .version = SCREE_VERSION,
                         .ranks = ranks_.size(),
                         .total_seconds = clock_.seconds(),
                         .stepping_seconds = ranks_.max(stepping_seconds_),
                         .peak_bytes = ranks_.sum(peak_memory()),
                         .laps = laps_};
    if (failure) report.error = failure->what();
    io::on_first_rank(ranks_, [&] {
      io::replace_text(folder_ / "summary.json", io::summary_json(*simulation_, report));
    });
  }

  std::string earlier_results_note() const {
    std::vector<std::string> places;
    for (const fs::path& place : io::earlier_results(folder_)) places.push_back(place.string());
    if (places.empty()) return "";
    return fmt::format(" The earlier results are kept in {}", fmt::join(places, " and "));
  }

  const MpiRanks& ranks_;
  const Stopwatch& clock_;
  PreparedCase case_;
  fs::path folder_;
  std::optional<Simulation> simulation_;
  double stepping_seconds_ = 0;
  std::vector<io::Lap> laps_;
};

// Returns only if this process is to be the one rank.
void start_ranks(const RunOptions& options, const std::vector<std::string>& arguments) {
  // Most mistakes show here, before any rank has started.
  const io::Case input = io::read_case(options.input.path, options.input.overrides);
  const int ranks = options.ranks > 0 ? options.ranks : useful_ranks(input);
  if (ranks > 1) launch(ranks, arguments);
  prepare_single_rank();
}

}  // namespace

int run(const RunOptions& options, const std::vector<std::string>& arguments) {
  const Stopwatch clock;
  if (!launcher_rank()) start_ranks(options, arguments);
  const MpiSession mpi;
  const KokkosSession kokkos;
  const MpiRanks ranks(MPI_COMM_WORLD);
  try {
    Run(options, ranks, clock).complete();
    return 0;
  } catch (const Error& error) {
    // Before MPI ends, since the launcher stops every rank once one has left with a failure.
    if (ranks.rank() == 0) print_error(error.what());
    return static_cast<int>(error.failure());
  }
}

}  // namespace scree::app
