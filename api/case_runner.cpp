#include "scree/api/case_runner.hpp"

#include "scree/api/memory_forecast.hpp"
#include "scree/io/case/grounds.hpp"
#include "scree/io/checkpoint/inputs.hpp"

namespace scree::api {

Status run_case(const Context& context) {
  io::Case input;
  context.ranks.fail_together([&] { input = read_case_to_run(context.options); });
  return input.is_staged ? run_stages(context, input) : CaseRunner(context, input).run();
}

CaseRunner::CaseRunner(const Context& context, io::Case input, io::Catalyst* shared_catalyst)
    : context_(context),
      case_(prepare_case(with_room_for_blocks(std::move(input), context.ranks), context.warn,
                         context.ranks, std::bind_front(&CaseRunner::inspect_folder, this))),
      ledger_(case_->loaded.scene, *case_->world) {
  const int team_size = choose_team_size(*case_, context.ranks, context.warn);
  if (case_->input.ensemble.runs > 1) team_ = context.ranks.team(team_size);
  on_first_team([&] {
    recorded_ =
        std::make_unique<RecordedRun>(context, *case_, *folder_, inputs_,
                                      team_ ? *team_ : context.ranks, ledger_, shared_catalyst);
  });
  preparing_.reset();
}

// This comes before any block is cut or settled, so that a refusal does not wait for that.
const SavedState* CaseRunner::inspect_folder(io::Case& input, io::LoadedCase& loaded) {
  const io::CheckpointFile* checkpoint =
      folder_.emplace(context_, input, loaded.map.columns > 0).restart_checkpoint();
  if (checkpoint) {
    io::keep_earlier_defaults(checkpoint->inputs(), input.materials, loaded.scene.grid);
    io::keep_earlier_grounds(checkpoint->inputs(), input);
    io::renew_grounds(input, loaded.scene);
    loaded.scene.materials = input.materials;
    if (input.grid) input.grid = loaded.scene.grid;
  }
  on_first_rank(context_.ranks, [&] {
    const io::PhysicalInputs inputs(input);
    if (checkpoint) inputs.require_same(checkpoint->inputs(), checkpoint->path());
    inputs_ = inputs.text();
  });
  return checkpoint;
}

void CaseRunner::on_first_team(const std::function<void()>& work) const {
  context_.ranks.fail_together([&] {
    if (!team_ || context_.ranks.rank() < team_->size()) work();
  });
}

void CaseRunner::noting_earlier_results(const std::function<void()>& work) const {
  try {
    work();
  } catch (const Error& error) {
    throw Error(error.failure(), error.what() + folder_->earlier_results_note());
  }
}

void CaseRunner::open() {
  noting_earlier_results([&] {
    folder_->open();
    on_first_team([&] { recorded_->open(); });
  });
  folder_->close_checkpoint();
}

Status CaseRunner::run() {
  // It leaves time for one more step, the checkpoint, and the last results, which take less.
  const auto must_stop = [&](double step_seconds) {
    return context_.ranks.any(
        context_.wants_stop(step_seconds + 2 * recorded_->checkpoint_seconds()));
  };
  open();
  Ending end;
  noting_earlier_results(
      [&] { end = team_ ? run_ensemble() : Ending{recorded_->run_to_end(must_stop)}; });
  return close(end);
}

Status CaseRunner::close(Ending end) {
  std::optional<Interruptible> closing;
  if (end.is_finished && end.is_saved)
    closing.emplace("Stopped with every run in a checkpoint. Add --restart to write the results.");
  noting_earlier_results([&] { on_first_team([&] { recorded_->close(end.is_finished); }); });
  closing.reset();
  // This unlocks the folder, and completes the record of its files.
  folder_.reset();
  if (context_.ranks.rank() == 0) recorded_->print_outcome(end.is_finished);
  return end.is_finished ? Status::kDone : Status::kStopped;
}

}  // namespace scree::api
