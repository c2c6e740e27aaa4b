// The public interface of include/scree/scree.hpp.
#include "scree/api/case_runner.hpp"
#include "scree/api/launcher.hpp"
#include "scree/api/memory_forecast.hpp"

namespace scree {
namespace {

// Returns what the work returns, and throws its Error as the public type.
auto with_public_errors(const auto& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw RunError(static_cast<Status>(error.failure()), error.what());
  }
}

void require_connected_world() {
  int size = 1;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  api::require_connected(size);
}

io::Case read_single_run(const api::Context& context) {
  io::Case input;
  context.ranks.fail_together([&] { input = api::read_case_to_run(context.options); });
  if (input.is_staged) refuse(input, "stage", "cannot be stepped. Run the case as a whole.");
  if (input.ensemble.runs > 1)
    refuse(input, "ensemble.runs", "is above 1, but only one run can be stepped. Set it to 1.");
  return input;
}

}  // namespace

struct Session::Libraries {
  explicit Libraries(MPI_Comm communicator) : mpi(communicator), ranks(communicator) {}

  MpiSession mpi;
  KokkosSession kokkos;
  MpiCommunicator ranks;
};

Session::Session() : libraries_(std::make_unique<Libraries>(MPI_COMM_WORLD)) {}
Session::Session(MpiHandle communicator)
    : libraries_(std::make_unique<Libraries>(MPI_Comm_f2c(communicator.fortran))) {}
Session::~Session() = default;

int Session::rank() const { return libraries_->ranks.rank(); }
int Session::ranks() const { return libraries_->ranks.size(); }

RunOutcome Session::run(const RunOptions& options) const {
  return api::outcome_of([&] {
    require_connected_world();
    return api::run_case({options, libraries_->ranks});
  });
}

struct Run::State {
  State(const RunOptions& options, const MpiCommunicator& ranks, Output output)
      : context{options, ranks} {
    require_connected_world();
    if (output == Output::kFolder) {
      runner.emplace(context, read_single_run(context)).open();
      simulation = &runner->recorded().simulation();
      return;
    }
    if (options.restart)
      throw bad_input("a run without output cannot restart. Give it its folder.");
    prepared = api::prepare_case(api::with_room_for_blocks(read_single_run(context), ranks),
                                 context.warn, ranks);
    // This refuses a case that does not fit into memory.
    api::choose_team_size(*prepared, ranks, context.warn);
    const Scene& scene = prepared->loaded.scene;
    naming_case([&] {
      simulation = &unrecorded.emplace(scene, prepared->world, scene.blocks, ranks,
                                       prepared->named(context.warn));
    });
  }

  void naming_case(const std::function<void()>& work) const {
    try {
      work();
    } catch (const Error& error) {
      throw prepared->named(error);
    }
  }

  void require_open() const {
    if (!is_open)
      throw RunError(Status::kBadInput,
                     "the run has failed or been closed, so it can only be read.");
  }

  // For work that steps or writes. If it fails, the run cannot go on.
  void change(const std::function<void()>& work) {
    require_open();
    is_open = false;
    with_public_errors([&] { runner ? runner->noting_earlier_results(work) : naming_case(work); });
    is_open = true;
  }

  // Returns false if `must_stop` says so.
  bool step(const api::RecordedRun::MustStop& must_stop) {
    bool goes_on = true;
    change([&] {
      if (runner) {
        goes_on = runner->recorded().step(must_stop);
        return;
      }
      simulation->step();
      // They would pile up otherwise.
      simulation->take_events();
      goes_on = !must_stop(0);
    });
    return goes_on;
  }

  api::Context context;
  std::optional<api::CaseRunner> runner;              // with output
  std::unique_ptr<const api::PreparedCase> prepared;  // without, as is the next
  std::optional<Simulation> unrecorded;
  Simulation* simulation = nullptr;
  bool is_open = true;
};

Run::Run(const Session& session, const RunOptions& options, Output output)
    : state_(with_public_errors(
          [&] { return std::make_unique<State>(options, session.libraries_->ranks, output); })) {}
Run::~Run() = default;

double Run::time() const { return state_->simulation->time(); }
double Run::last_dt() const { return state_->simulation->last_dt(); }
std::int64_t Run::steps() const { return state_->simulation->steps(); }
bool Run::finished() const { return state_->simulation->finished(); }

std::vector<std::string> Run::channels() const {
  std::vector<std::string> names;
  for (const Channel& channel : state_->simulation->channels()) names.push_back(channel.name);
  return names;
}

bool Run::step() {
  return !finished() && state_->step([](double /*seconds*/) { return false; });
}

bool Run::run_until(double time) {
  const api::Context& context = state_->context;
  const auto must_stop = [&](double seconds) {
    return context.ranks.any(context.wants_stop(seconds));
  };
  const auto has_arrived = [&] { return this->time() + last_dt() / 2 >= time; };
  for (bool goes_on = true; goes_on && !has_arrived() && !finished();)
    goes_on = state_->step(must_stop);
  return has_arrived();
}

std::vector<FieldInfo> Run::fields(const std::string& channel) const {
  std::vector<FieldInfo> all;
  for (const FieldArray& array :
       with_public_errors([&] { return state_->simulation->fields(channel); }))
    all.push_back({array.name, array.components, array.is_integer, array.store != nullptr});
  return all;
}

std::vector<double> Run::get(const std::string& channel, const std::string& field) const {
  return with_public_errors([&] { return state_->simulation->field(channel, field).fetch(); });
}

void Run::set(const std::string& channel, const std::string& field,
              const std::vector<double>& values) {
  state_->require_open();
  with_public_errors([&] { state_->simulation->set_field(channel, field, values); });
}

void Run::write_checkpoint() {
  std::optional<api::CaseRunner>& runner = state_->runner;
  if (!runner) throw RunError(Status::kBadInput, "a run without output cannot write a checkpoint.");
  state_->change([&] { runner->recorded().write_checkpoint(); });
}

Status Run::close() {
  std::optional<api::CaseRunner>& runner = state_->runner;
  const bool is_finished = finished();
  state_->change([&] {
    if (runner) {
      runner->recorded().end();
    } else if (is_finished) {
      state_->simulation->conclude();
    }
  });
  state_->is_open = false;
  if (runner) return with_public_errors([&] { return runner->close({is_finished}); });
  return is_finished ? Status::kDone : Status::kStopped;
}

std::string version() { return "scree " SCREE_VERSION " (" + backend_name() + ")"; }

}  // namespace scree
