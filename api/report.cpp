// Writes a report. The numbers are found here, and a Python script draws them.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "scree/api/workflows.hpp"
#include "scree/io/write/draft.hpp"
#include "scree/postproc/report/numbers.hpp"
#include "scree/solver/core/task.hpp"

namespace scree::api {
namespace {

namespace fs = std::filesystem;

constexpr const char* kReportName = "report.html";
// The script's exit status when this Python lacks a module.
constexpr int kUnfit = 69;

// A file in memory, in place of a pipe. It never fills, so neither process can block the other.
class MemoryFile {
 public:
  explicit MemoryFile(const std::string& text = {})
      : descriptor_(memfd_create("scree", MFD_CLOEXEC)) {
    check(pwrite(descriptor_, text.data(), text.size(), 0) == std::ssize(text));
  }
  ~MemoryFile() { close(descriptor_); }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;

  int descriptor() const { return descriptor_; }
  std::string text() const {
    std::string text(std::max<off_t>(lseek(descriptor_, 0, SEEK_END), 0), ' ');
    check(pread(descriptor_, text.data(), text.size(), 0) == std::ssize(text));
    return text;
  }

 private:
  static void check(bool fine) {
    if (!fine)
      throw cannot_write("cannot pass data to Python. Check the limits on memory and file size.");
  }

  int descriptor_;
};

struct Reply {
  int status;
  std::string output, complaint;
};

// The last line of a traceback names the exception.
std::string last_line(std::string text) {
  text.erase(text.find_last_not_of("\n .") + 1);
  return text.substr(text.rfind('\n') + 1);
}

Reply ask(std::vector<std::string> command, const std::string& input) {
  const MemoryFile in(input), out, err;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err.descriptor(), STDERR_FILENO);
  std::vector<char*> words(command.size() + 1, nullptr);
  std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  const int fault = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (fault != 0) return {kUnfit, "", std::strerror(fault)};
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (WIFSIGNALED(status)) return {1, "", strsignal(WTERMSIG(status))};
  const std::string complaint = last_line(err.text());
  return {WEXITSTATUS(status), out.text(), complaint.empty() ? "no answer" : complaint};
}

// The Python that came with the build's libraries need not be the first on the PATH.
std::vector<std::string> interpreters() {
  const char* chosen = std::getenv("SCREE_PYTHON");
  if (chosen != nullptr && *chosen != '\0') return {chosen};
  return {SCREE_DEFAULT_PYTHON, "python3"};
}

// Returns what the drawing script prints. It takes $SCREE_PYTHON, or else the first Python that has
// the script's modules.
std::string run_python(const std::vector<std::string>& arguments, const std::string& input = {}) {
  // -B leaves no compiled files in the installation.
  std::vector<std::string> command{"", "-B", data_file("postproc/python/draw_report.py")};
  command.insert(command.end(), arguments.begin(), arguments.end());
  std::vector<std::string> refusals;
  for (const std::string& python : interpreters()) {
    command[0] = python;
    const Reply reply = ask(command, input);
    if (reply.status == 0 && !reply.output.empty()) return reply.output;
    if (reply.status != kUnfit)
      throw bad_input(fmt::format("{} could not draw the report: {}.", python, reply.complaint));
    refusals.push_back(fmt::format("{}: {}", python, reply.complaint));
  }
  throw bad_input(fmt::format(
      "a report needs Python 3.11 with Matplotlib 3.6 and Jinja2, or later ones ({}). Install "
      "python3-matplotlib and python3-jinja2, or set SCREE_PYTHON to a Python that has them.",
      fmt::join(refusals, "; ")));
}

std::string draw_page(const fs::path& folder) {
  for (const std::string kind : {"study", "survey", "validation", "element"}) {
    const fs::path numbers = folder / (kind + ".json");
    if (std::error_code ignored; exists(numbers, ignored))
      return run_python({kind, numbers.string()});
  }
  return run_python({"run"}, report::numbers_json(folder, warning_printer()));
}

}  // namespace

// An installed program has its own copy, wherever it is moved. One in the build tree has none.
fs::path data_file(const fs::path& name) {
  std::error_code ignored;
  const fs::path program = fs::read_symlink("/proc/self/exe", ignored).parent_path();
  const fs::path installed = (program / SCREE_DATA_FROM_PROGRAM / name).lexically_normal();
  for (const fs::path& path : {installed, fs::path(SCREE_SOURCE) / name}) {
    if (fs::exists(path, ignored)) return path;
  }
  throw bad_input(installed.string() + ": this part of Scree is missing. Install Scree again.");
}

fs::path write_report(const fs::path& folder) {
  std::vector<fs::path> folders;
  for (const fs::path& fall : io::entries_in(folder / "stages")) {
    if (std::error_code ignored; exists(fall / "summary.json", ignored)) folders.push_back(fall);
  }
  folders.push_back(folder);
  for (const fs::path& each : folders)
    io::OwnFiles(each, io::Writer::kReport).check(std::vector<std::string>{kReportName}, {});
  for (const fs::path& each : folders) {
    constexpr double kUsualSeconds = 5;
    const Task task("Reporting on " + each.string(), kUsualSeconds);
    const std::string page = draw_page(each);
    const io::OwnFiles files(each, io::Writer::kReport);
    const io::Draft draft(each / kReportName);
    io::TextFile file(draft.path());
    file.append(page);
    file.close();
    draft.publish();
  }
  return folder / kReportName;
}

void try_to_write_report(const fs::path& folder, const Warn& warn) {
  try {
    write_report(folder);
  } catch (const Error& error) {
    warn("there is no report yet; scree report " + folder.string() + " draws it. " + error.what());
  }
}

}  // namespace scree::api
