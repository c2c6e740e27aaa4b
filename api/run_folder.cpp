#include "scree/api/run_folder.hpp"

#include "scree/io/case/load_land.hpp"
#include "scree/io/checkpoint/input_files.hpp"
#include "scree/io/write/result_names.hpp"
#include "scree/io/write/stage_tables.hpp"
#include "scree/io/write/text_file.hpp"
#include "scree/solver/core/task.hpp"

namespace scree::api {
namespace {

namespace fs = std::filesystem;

// The folder's own case.toml may be run again there, as long as it still tells what is run.
bool keeps_case(const fs::path& folder, const RunOptions& options, const io::Case& input) {
  std::error_code ignored;
  if (!fs::equivalent(input.file, folder / "case.toml", ignored)) return false;
  const auto size = static_cast<std::int64_t>(fs::file_size(input.file, ignored));
  return options.settings.empty() ||
         io::bytes_of(input.file, 0, size).ends_with(io::resolved_case(input));
}

}  // namespace

io::Case read_case_to_run(const RunOptions& options) {
  try {
    return io::read_case(options.case_file, options.settings);
  } catch (const Error&) {
    if (!options.restart) throw;
    // This is safe, as the checkpoint refuses any change of the case. It would not see a change in
    // a later stage, so stages get no such allowance.
    io::Case input = io::read_stored_case(options.case_file, options.settings);
    if (input.is_staged ||
        !io::Checkpoints::any_in(results_folder(options, input.short_name()) / "checkpoints"))
      throw;
    return input;
  }
}

RunFolder::RunFolder(const Context& context, const io::Case& input, bool has_maps)
    : input_(input),
      ranks_(context.ranks),
      path_(results_folder(context.options, input.short_name())),
      found_(path_ / "checkpoints", "", ranks_) {
  const RunOptions& options = context.options;
  on_first_rank(ranks_, [&] {
    lock_.emplace(path_);
    files_ = {io::result_names(input, has_maps), io::input_files(input), options.overwrite,
              options.restart, keeps_case(path_, options, input)};
    if (files_.keeps_case) std::erase(files_.inputs, input.file);
    results_.emplace(path_, files_);
    check_falls();
  });
  if (!options.restart) return;

  const Task task("Reading the checkpoint");
  const Stopwatch reading;
  restart_ = found_.newest_intact(context.warn);
  reading_seconds_ = reading.seconds();
  if (!restart_)
    on_first_rank(ranks_,
                  [&] { results_->require_leave_to_begin(options.overwrite, context.warn); });
}

// A conflict in the folder of a fall should show now, and not after hours of erosion.
void RunFolder::check_falls() const {
  for (std::size_t n = 0; n < input_.stages.size(); ++n) {
    const io::StageEntry& stage = input_.stages[n];
    if (stage.action != io::Action::kFall) continue;
    // Only whether there are such files decides the names of the results.
    const auto rocks =
        stage.release == io::Release::kNothing ? std::nullopt : std::optional<fs::path>("");
    io::check_result_folder(
        path_ / io::stage_folder(input_, n),
        {io::result_names(io::fall_case(input_, n, "", rocks), input_.maps.wanted), files_.inputs,
         true, files_.restart});
  }
}

void RunFolder::open() {
  on_first_rank(ranks_, [&] {
    // Only now may there be a folder to lock, and it may have changed during the preparation.
    io::make_folder(path_);
    lock_.emplace(path_);
    results_.emplace(path_, files_);
    const std::string resolved = io::resolved_case(input_);
    restart_ ? results_->resume(resolved, !input_.is_staged && input_.ensemble.runs > 1)
             : results_->start(resolved);
  });
  if (restart_) found_.set_damaged_aside();
}

}  // namespace scree::api
