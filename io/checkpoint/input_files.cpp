#include "scree/io/checkpoint/input_files.hpp"

#include <cpl_minixml.h>
#include <cpl_string.h>
#include <glob.h>

#include <set>

#include "scree/io/case/schema.hpp"
#include "scree/io/read/gdal_scope.hpp"
#include "scree/io/write/text_file.hpp"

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
    if (!fs::is_regular_file(real, fault) ||
        bytes_of(real, 0, 1024).find("<VRTDataset") == std::string::npos)
      return;
    const GdalScope quiet;
    add_sources(CPLXMLTreeCloser(CPLParseXMLFile(real.c_str())).get(), real.parent_path());
  }

 private:
  void add_keys(const std::vector<Key>& keys) {
    for (const Key& key : keys) {
      if (const auto* file = std::get_if<std::optional<fs::path>*>(&key.slot); file && **file)
        add(***file);
      if (const auto* files = std::get_if<Paths*>(&key.slot)) {
        for (const fs::path& file : **files) add(file), add_matches(file);
      }
    }
  }

  void add_matches(const fs::path& pattern) {
    glob_t found{};
    if (glob(pattern.c_str(), 0, nullptr, &found) == 0) {
      for (const char* file : std::span(found.gl_pathv, found.gl_pathc)) add(file);
    }
    globfree(&found);
  }

  // Only the text is read, so that GDAL opens nothing.
  void add_sources(const CPLXMLNode* node, const fs::path& folder) {
    for (; node != nullptr; node = node->psNext) {
      if (node->eType != CXT_Element) continue;
      if (EQUAL(node->pszValue, "SourceFilename") || EQUAL(node->pszValue, "SourceDataset")) {
        const fs::path name = CPLGetXMLValue(node, nullptr, "");
        add(CPLTestBool(CPLGetXMLValue(node, "relativeToVRT", "0")) ? folder / name : name);
      }
      add_sources(node->psChild, folder);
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
