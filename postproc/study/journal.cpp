// A line is a checksum of its rest, the key, the numbers, a warning and an error, between tabs.
#include "scree/postproc/study/journal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>
#include <sstream>

#include "scree/io/checkpoint/checksum.hpp"
#include "scree/io/write/own_files.hpp"

namespace scree::study {
namespace {

std::string as_field(std::string text) {
  std::ranges::replace_if(text, [](char letter) { return letter == '\t' || letter == '\n'; }, ' ');
  return text;
}

Finding parse(std::istream& fields) {
  Finding finding;
  std::string numbers;
  std::getline(fields, numbers, '\t');
  std::getline(fields, finding.warning, '\t');
  std::getline(fields, finding.error, '\t');
  std::istringstream words(numbers);
  words >> finding.released >> finding.exited >> finding.moving >> finding.seconds;
  // A stream does not read nan or inf.
  const auto real = [](const std::string& word) { return std::strtod(word.c_str(), nullptr); };
  for (std::string value, low, high; words >> value >> low >> high;)
    finding.values.push_back({real(value), real(low), real(high)});
  return finding;
}

}  // namespace

Journal::Journal(const std::filesystem::path& folder, const Communicator& ranks) : ranks_(ranks) {
  std::ostringstream lines;
  int go = 0;
  const auto file_of = [&](int rank) { return folder / fmt::format("{}-{}.txt", go + 1, rank); };
  on_first_rank(ranks, [&] {
    io::make_folder(folder);
    for (const auto& entry : io::entries_in(folder)) {
      const std::filesystem::path& file = entry.path();
      go = max(go, static_cast<int>(std::strtol(file.filename().c_str(), nullptr, 10)));
      std::ifstream in(file, std::ios::binary);
      for (std::string line; std::getline(in, line);) lines << line << '\n';
    }
    for (int rank = 0; rank < ranks.size(); ++rank) io::claim(file_of(rank));
  });
  go = static_cast<int>(ranks.max(go));
  own_file_ = file_of(ranks.rank());
  read(ranks.broadcast(lines.str(), 0));
}

std::string Journal::key_of(const Trial& trial) {
  return as_field(fmt::format("{} {}", trial.experiment, fmt::join(trial.settings, " ")));
}

const Finding* Journal::find(const Trial& trial) const {
  const auto found = findings_.find(key_of(trial));
  return found == findings_.end() ? nullptr : &found->second;
}

void Journal::add(const Trial& trial, const Finding& finding) {
  std::string rest = fmt::format("{}\t{} {} {} {}", key_of(trial), finding.released, finding.exited,
                                 finding.moving, finding.seconds);
  for (const auto& [value, low, high] : finding.values)
    rest += fmt::format(" {} {} {}", value, low, high);
  rest += fmt::format("\t{}\t{}", as_field(finding.warning), as_field(finding.error));
  const std::string line = fmt::format("{}\t{}\n", io::checksum_of(rest), rest);
  if (!out_) out_.emplace(own_file_);
  out_->append(line);
  unshared_ += line;
}

void Journal::share() {
  const std::vector<char> lines = ranks_.allgather(std::vector(unshared_.begin(), unshared_.end()));
  unshared_.clear();
  read({lines.data(), lines.size()});
}

// A line that was cut off or damaged is passed over, so that its trial runs again.
void Journal::read(std::string_view lines) {
  std::istringstream in{std::string(lines)};
  for (std::string line; std::getline(in, line);) {
    const std::size_t tab = line.find('\t');
    if (tab == std::string::npos || line.substr(0, tab) != io::checksum_of(line.substr(tab + 1)))
      continue;
    std::istringstream fields(line.substr(tab + 1));
    std::string key;
    std::getline(fields, key, '\t');
    findings_[key] = parse(fields);
  }
}

}  // namespace scree::study
