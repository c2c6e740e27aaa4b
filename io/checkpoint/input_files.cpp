#include "scree/io/checkpoint/input_files.hpp"

#include <set>

#include "scree/io/case/schema.hpp"
#include "scree/io/read/vrt.hpp"

namespace scree::io {
namespace {

namespace fs = std::filesystem;

class Inputs {
 public:
  template <class Input>
  explicit Inputs(Input& input) {
    add(input.file);
    add_keys(top_level_keys(input));
    for (const Table& table : tables_of(input)) {
      for (const Entry& entry : table.entries()) add_keys(entry.keys());
    }
  }

  const Paths& files() const { return files_; }

  void add(const fs::path& file) {
    std::error_code fault;
    const fs::path real = fs::canonical(file, fault);
    if (fault || !seen_.insert(real).second) return;
    files_.push_back(file);
    for (const fs::path& source : reading::files_behind(real)) add(source);
  }

 private:
  void add_keys(const std::vector<Key>& keys) {
    for (const Key& key : keys) {
      if (const auto* file = std::get_if<std::optional<fs::path>*>(&key.slot); file && **file)
        add(***file);
      if (const auto* rows = std::get_if<NumberRows*>(&key.slot); rows && (*rows)->file)
        add(*(*rows)->file);
      if (const auto* files = std::get_if<Paths*>(&key.slot)) {
        for (const fs::path& file : **files) add(file);
      }
    }
  }

  Paths files_;
  std::set<fs::path> seen_;
};

}  // namespace

Paths input_files(Case input) { return Inputs(input).files(); }
Paths input_files(Study study) { return Inputs(study).files(); }
Paths input_files(Survey survey) { return Inputs(survey).files(); }

// Outside data may be absent, so these keys hold text.
Paths input_files(Validation site) {
  Inputs inputs(site);
  const auto add = [&](const std::string& key, const std::string& path) {
    try {
      if (const auto file = site.find(key, path)) inputs.add(*file);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): what is not there is not at risk.
    }
  };
  for (const std::string& path : site.needs) add("needs", path);
  for (const Dataset& data : site.datasets) {
    if (data.file) add("observed." + data.name + ".file", *data.file);
  }
  return inputs.files();
}

}  // namespace scree::io
