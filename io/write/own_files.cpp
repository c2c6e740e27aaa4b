// After its title, the record has a line for each entry: the writer, the two checksums and the
// name, with tabs after each. A later line replaces an earlier one of the same name.
#include "scree/io/write/own_files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <optional>
#include <sstream>

#include "scree/io/checkpoint/checksum.hpp"
#include "scree/io/write/text_file.hpp"
#include "scree/io/write/unrecorded_files.hpp"

namespace scree::io {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kTitle = "# The files that Scree wrote here. It touches no others.";
constexpr std::array<std::string_view, 6> kWriters{"run",        "study",  "survey",
                                                   "validation", "report", "test"};
// For the checksum of a file that was deleted or never made. It matches no file.
constexpr const char* kGone = "gone";

// Oldest first.
std::vector<OwnFiles*>& keepers() {
  static std::vector<OwnFiles*> all;
  return all;
}

fs::file_status status_of(const fs::path& file) {
  std::error_code ignored;
  return fs::symlink_status(file, ignored);
}

std::string head_of(const fs::path& file) {
  const std::string start = bytes_of(file, 0, 256);
  return checksum_of(start.substr(0, start.find('\n')));
}

std::int64_t size_of(const fs::path& file) {
  std::error_code fault;
  const std::uintmax_t size = fs::file_size(file, fault);
  return fault ? 0 : static_cast<std::int64_t>(size);
}

// The size and a checksum. Of a large file only both ends count, so that frames cost a run little.
std::string whole_of(const fs::path& file) {
  constexpr std::int64_t kEnd = 1 << 16;
  const std::int64_t size = size_of(file);
  Checksum checksum;
  checksum.add_file(file, 0, std::min(size, kEnd));
  checksum.add_file(file, std::max(kEnd, (size - kEnd) / 8 * 8), size);
  return fmt::format("{} {}", size, checksum.text());
}

// These carry checksums of their own, and their readers deal with damage.
bool checks_itself(const std::string& name) {
  return name.starts_with("checkpoints/") || name.starts_with("journal/");
}

bool lies_within(const fs::path& name) {
  return !name.empty() && name.is_relative() && std::ranges::count(name, fs::path("..")) == 0;
}

// The same for every link to a file, and every spelling of its path.
using Identity = std::pair<dev_t, ino_t>;
std::optional<Identity> identity_of(const fs::path& file) {
  struct stat facts{};
  if (stat(file.c_str(), &facts) != 0) return std::nullopt;
  return Identity(facts.st_dev, facts.st_ino);
}

// With their drafts.
std::vector<std::string> files_matching(const fs::path& folder, const fs::path& pattern) {
  const std::string wanted = fmt::format("{}?({})", pattern.filename().string(), kDraftSuffix);
  std::vector<std::string> names;
  for (const fs::path& file : entries_in(folder / pattern.parent_path())) {
    if (fnmatch(wanted.c_str(), file.filename().c_str(), FNM_EXTMATCH) == 0)
      names.push_back(pattern.parent_path() / file.filename());
  }
  return names;
}

}  // namespace

OwnFiles::OwnFiles(const fs::path& folder, Writer writer)
    : as_given_(folder), folder_(fs::current_path() / folder), writer_(writer) {
  if (!read_record()) {
    for (const auto& [name, its_writer] : unrecorded_files(folder_))
      entries_[name] = measured(name, its_writer);
  }
  keepers().push_back(this);
}

OwnFiles::~OwnFiles() {
  std::erase(keepers(), this);
  if (!has_written_) return;
  try {
    std::string lines;
    for (const auto& [name, entry] : entries_) {
      if (entry.writer != writer_ || !entry.whole.empty()) continue;
      lines += line_of(name, owns(name) ? measured(name, writer_) : Entry{writer_, kGone, kGone});
    }
    append(lines);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the names are recorded.
  }
}

std::pair<OwnFiles*, std::string> OwnFiles::keeper_of(const fs::path& file) {
  std::pair<OwnFiles*, std::string> found;
  if (keepers().empty() || file.filename().string().starts_with(kRecordName)) return found;
  const fs::path whole = fs::absolute(file).lexically_normal();
  for (OwnFiles* keeper : keepers()) {
    const fs::path name = whole.lexically_relative(keeper->folder_.lexically_normal());
    if (lies_within(name) && (!found.first || name.native().size() <= found.second.size()))
      found = {keeper, name};
  }
  return found;
}

bool OwnFiles::is_mine(const Entry& entry) const {
  return entry.writer == writer_ || entry.writer == Writer::kReport;
}

bool OwnFiles::owns(const std::string& name) const {
  const auto found = entries_.find(name);
  const fs::path file = folder_ / name;
  if (found == entries_.end() || !is_mine(found->second) || !is_regular_file(status_of(file)))
    return false;
  const auto& [writer, head, whole] = found->second;
  return whole.empty() ? head.empty() || head == head_of(file) : whole == whole_of(file);
}

std::vector<std::string> OwnFiles::names() const {
  std::vector<std::string> found;
  for (const auto& [name, entry] : entries_) {
    if (owns(name)) found.push_back(name);
  }
  return found;
}

void OwnFiles::allow_cut(const std::string& name) {
  const auto found = entries_.find(name);
  if (found == entries_.end()) return;
  std::string& whole = found->second.whole;
  if (size_of(folder_ / name) < std::strtoll(whole.c_str(), nullptr, 10)) whole.clear();
}

// A folder of that name makes the write fail, and is not lost.
bool OwnFiles::is_in_the_way(const std::string& name) const {
  const fs::file_status status = status_of(folder_ / name);
  return exists(status) && !is_directory(status) && !owns(name);
}

std::string OwnFiles::complaint(const std::string& name) const {
  const auto found = entries_.find(name);
  std::string cause = "which Scree has not recorded as its own";
  if (found != entries_.end()) {
    cause = is_mine(found->second)
                ? "which has changed since Scree wrote it"
                : fmt::format("which is of a {}", kWriters[static_cast<int>(found->second.writer)]);
  }
  return fmt::format("{}: the results would replace this file, {}. Move or delete it{}.",
                     (as_given_ / name).string(), cause,
                     writer_ == Writer::kReport ? "" : ", or choose another folder with -o");
}

void OwnFiles::check(std::span<const std::string> to_write,
                     std::span<const fs::path> inputs) const {
  std::vector<std::string> at_risk = names();
  const auto own = std::ssize(at_risk);
  for (const std::string& pattern : to_write)
    std::ranges::move(files_matching(folder_, pattern), std::back_inserter(at_risk));

  std::map<std::optional<Identity>, fs::path> read;
  for (const fs::path& input : inputs) read.emplace(identity_of(input), input);
  read.erase(std::nullopt);
  for (const std::string& name : at_risk) {
    const auto input = read.find(identity_of(folder_ / name));
    if (input == read.end()) continue;
    throw bad_input(fmt::format(
        "{}: the results would replace this input, as {}. Copy it elsewhere, or choose another "
        "folder with -o.",
        input->second.string(), (as_given_ / name).string()));
  }
  for (const std::string& name : std::span(at_risk).subspan(own)) {
    if (is_in_the_way(name)) throw bad_input(complaint(name));
  }
}

void OwnFiles::remove(std::span<const std::string> names) {
  std::vector<std::string> gone;
  for (const std::string& name : names) {
    if (std::error_code ignored; owns(name) && fs::remove(folder_ / name, ignored))
      gone.push_back(name);
  }
  tidy(gone);
}

// Both records name a file while it moves.
void OwnFiles::move_to(const fs::path& other, std::span<const std::string> names) {
  Entries moving;
  std::vector<std::string> gone;
  for (const std::string& name : names) {
    if (owns(name)) moving[name] = entries_.at(name), gone.push_back(name);
  }
  if (!gone.empty()) {
    if (!has_written_) compact();
    make_folder(other);
    write_record(other, moving);
  }
  for (const std::string& name : gone) {
    make_folder((other / name).parent_path());
    rename_file(folder_ / name, other / name);
  }
  tidy(gone);
}

void OwnFiles::tidy(std::span<const std::string> gone) {
  for (const fs::path name : gone) {
    for (fs::path above = name.parent_path(); !above.empty(); above = above.parent_path())
      remove_if_empty(folder_ / above);
  }
  compact();
}

OwnFiles::Entry OwnFiles::measured(const std::string& name, Writer writer) const {
  if (checks_itself(name)) return {writer};
  return {writer, head_of(folder_ / name), whole_of(folder_ / name)};
}

// It begins with the line's end, so that a line that a full disk has cut off spoils no other.
std::string OwnFiles::line_of(const std::string& name, const Entry& entry) {
  return fmt::format("\n{}\t{}\t{}\t{}\t", kWriters[static_cast<int>(entry.writer)], entry.head,
                     entry.whole, name);
}

bool OwnFiles::read_record() {
  const fs::path file = folder_ / kRecordName;
  std::ifstream in(file, std::ios::binary);
  std::string line;
  if (!std::getline(in, line)) return false;
  if (line != kTitle)
    throw bad_input(file.string() + " is not Scree's record of its files. Move or delete it.");
  while (std::getline(in, line)) {
    std::istringstream fields(line);
    std::string writer, head, whole, name;
    for (std::string* field : {&writer, &head, &whole, &name}) std::getline(fields, *field, '\t');
    const auto* known = std::ranges::find(kWriters, writer);
    if (fields.eof() || known == kWriters.end() || !lies_within(name)) continue;
    entries_[name] = {static_cast<Writer>(known - kWriters.begin()), head, whole};
    if (whole == kGone) entries_.erase(name);
  }
  return true;
}

void OwnFiles::write_record(const fs::path& folder, const Entries& entries) {
  std::string text(kTitle);
  for (const auto& [name, entry] : entries) text += line_of(name, entry);
  replace_text(folder / kRecordName, text);
}

void OwnFiles::compact() {
  std::erase_if(entries_,
                [&](const auto& entry) { return !exists(status_of(folder_ / entry.first)); });
  has_written_ = !entries_.empty();
  if (has_written_) {
    write_record(folder_, entries_);
    return;
  }
  std::error_code ignored;
  fs::remove(folder_ / kRecordName, ignored);
  fs::remove((folder_ / kRecordName).concat(kDraftSuffix), ignored);
}

void OwnFiles::append(const std::string& lines) const {
  const fs::path file = folder_ / kRecordName;
  const int descriptor = open(file.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  errno = descriptor < 0 ? errno : ENOSPC;  // A short write sets none.
  const bool is_written =
      descriptor >= 0 && write(descriptor, lines.data(), lines.size()) == std::ssize(lines);
  const int fault = errno;
  if (descriptor >= 0) close(descriptor);
  if (!is_written) throw write_failure(file, std::strerror(fault));
}

void OwnFiles::enter(const std::string& name, const Entry& entry) {
  // A report takes no lock, and must not undo what a run is adding to the record.
  const bool only_adds = writer_ == Writer::kReport && size_of(folder_ / kRecordName) > 0;
  if (!has_written_ && !only_adds) {
    compact();
    if (!has_written_) write_record(folder_, {});
  }
  has_written_ = true;
  const std::string line = line_of(name, entry);
  const auto known = entries_.find(name);
  if (known == entries_.end() || line_of(name, known->second) != line) append(line);
  entries_[name] = entry;
}

void claim(const fs::path& file) {
  const auto [keeper, name] = OwnFiles::keeper_of(file);
  if (!keeper) return;
  if (keeper->is_in_the_way(name)) throw cannot_write(keeper->complaint(name));
  keeper->enter(name, {keeper->writer_});
}

void adopt(const fs::path& file) {
  const auto [keeper, name] = OwnFiles::keeper_of(file);
  if (keeper && name.find_first_of("\t\n") == std::string::npos)
    keeper->enter(name, {keeper->writer_});
}

void note_first_line(const fs::path& file) {
  if (const auto [keeper, name] = OwnFiles::keeper_of(file); keeper)
    keeper->enter(name, {keeper->writer_, head_of(file)});
}

bool is_own(const fs::path& file) {
  const auto [keeper, name] = OwnFiles::keeper_of(file);
  return keeper ? keeper->owns(name) : exists(status_of(file));
}

bool remove_own(const fs::path& file) {
  std::error_code ignored;
  return is_own(file) && fs::remove(file, ignored);
}

void flush_record(const fs::path& file) {
  if (const OwnFiles* keeper = OwnFiles::keeper_of(file).first)
    flush_to_disk(keeper->folder_ / kRecordName);
}

void remove_if_empty(const fs::path& folder) {
  std::error_code ignored;
  if (is_directory(status_of(folder))) fs::remove(folder, ignored);
}

}  // namespace scree::io
