#include "scree/io/checkpoint/checkpoints.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>

#include "scree/io/checkpoint/file_checksum.hpp"
#include "scree/io/write/own_files.hpp"
#include "scree/io/write/text_file.hpp"

namespace scree::io {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kKept = 2;
constexpr const char* kName = R"(step_\d{12}\.h5)";

std::vector<fs::path> files_like(const fs::path& folder, const std::string& pattern) {
  const std::regex wanted(pattern);
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : entries_in(folder)) {
    if (std::regex_match(entry.path().filename().string(), wanted)) files.push_back(entry.path());
  }
  return files;
}

}  // namespace

bool Checkpoints::any_in(const fs::path& folder) { return !files_like(folder, kName).empty(); }

std::vector<fs::path> Checkpoints::newest_first() const {
  std::vector<fs::path> files = files_like(folder_, kName);
  std::ranges::sort(files, std::greater());
  return files;
}

std::unique_ptr<CheckpointFile> Checkpoints::newest_intact(const Warn& warn) {
  // The ranks of other nodes may see the folder as it was a while ago.
  const std::vector<fs::path> files = ranks_.rank() == 0 ? newest_first() : std::vector<fs::path>();
  std::vector<std::string> complaints;
  for (std::size_t n = 0;; ++n) {
    const std::string name = ranks_.broadcast(n < files.size() ? files[n].string() : "", 0);
    if (name.empty()) break;
    auto file =
        has_valid_file_checksum(name, ranks_) ? std::make_unique<CheckpointFile>(name) : nullptr;
    const std::optional<std::string> damage =
        file ? file->damage(ranks_) : "it is cut off, or does not match its checksum";
    if (!damage) {
      for (const std::string& complaint : complaints)
        warn(fmt::format("{}. Falling back to {}.", complaint, name));
      return file;
    }
    complaints.push_back(fmt::format("{} is damaged: {}", name, *damage));
    damaged_.emplace_back(name);
  }
  if (complaints.empty()) return nullptr;
  throw bad_input(fmt::format(
      "{}. There is no sound checkpoint. To begin again, use --overwrite without --restart.",
      fmt::join(complaints, "; ")));
}

void Checkpoints::set_damaged_aside() {
  on_first_rank(ranks_, [&] {
    for (const fs::path& file : damaged_) {
      if (!is_own(file)) continue;
      const fs::path aside = file.string() + ".damaged";
      claim(aside);
      rename_file(file, aside);
    }
  });
}

void Checkpoints::add(const Snapshot& snapshot, std::int64_t step) {
  write(folder_ / fmt::format("step_{:012}.h5", step), snapshot);
  if (ranks_.rank() == 0) {
    const std::vector<fs::path> files = newest_first();
    for (std::size_t n = kKept; n < files.size(); ++n) remove_own(files[n]);
  }
}

fs::path Checkpoints::add_failure(const Snapshot& snapshot) {
  fs::path file = folder_ / "failure.h5";
  write(file, snapshot);
  return file;
}

// It is read back before it takes its name, since MPI-IO does not report every failed write.
void Checkpoints::write(const fs::path& file, const Snapshot& snapshot) {
  const fs::path draft = file.string().append(kDraftSuffix);
  on_first_rank(ranks_, [&] {
    make_folder(folder_);
    for (const fs::path& stale : files_like(folder_, std::string(kName) + R"(\.part)"))
      remove_own(stale);
    // Or after a power cut the run would not know its own files.
    claim(file);
    flush_record(file);
  });
  try {
    write_checkpoint(draft, snapshot, inputs_, ranks_);
    if (const auto damage = CheckpointFile(draft).damage(ranks_))
      throw write_failure(draft, *damage);
    append_file_checksum(draft, ranks_);
    on_first_rank(ranks_, [&] { rename_durably(draft, file); });
  } catch (const Error&) {
    if (ranks_.rank() == 0) remove_own(draft);
    throw;
  }
}

}  // namespace scree::io
