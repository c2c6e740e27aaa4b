#include "scree/io/write/unrecorded_files.hpp"

#include <algorithm>
#include <optional>
#include <regex>

#include "scree/io/write/result_folder.hpp"
#include "scree/io/write/text_file.hpp"

namespace scree::io {
namespace {

namespace fs = std::filesystem;

struct Signature {
  const char* name;        // a regular expression
  const char* start;       // one that is found in the file's first bytes
  const char* needs = "";  // text in the run's case.toml, or in the survey's survey.json
};

// A kill may have come before HDF5 wrote its header.
constexpr const char* kHdf5 = R"(^(\x89HDF|\x00{8}|$))";
constexpr const char* kPly = R"(^ply\nformat binary_.*\n(comment Sampled.*\n)?element vertex \d+\n)"
                             R"(property double x\n)";
constexpr const char* kCloud = R"(^x,y,z\n)";
constexpr const char* kSummary = R"("version": ".*",\n  "backend": "Kokkos )";
constexpr const char* kStudy = R"(^\{\s*"format": ?1,\s*"title":.*,\s*"status":.*,\s*"method":)";
constexpr const char* kSurvey = R"x(^\{\n "(after|before)": \{\n  "box": \[)x";
constexpr const char* kValidation = R"(^\{"cases":\[\{"cautions":)";

constexpr Signature kOfRuns[] = {
    {R"(summary\.json)", kSummary},
    {R"(case\.toml)", "^# The case as Scree ran it"},
    {R"((blocks|trajectories|impacts|crossings|fractures|scars)\.csv)",
     "^run,id,(fate,mass,volume|mass,x,y,z,speed,spin|time,x,y,z,(on|line|kind|duration)),"},
    {R"(history\.csv)", "^time,mass,kinetic,potential,px,"},
    {R"(probes\.csv)", "^time,", "\n[[probe]]"},
    {R"(lines\.csv)", "^line,height,capacity,released,reached,"},
    {R"(design\.csv)", "^line,quantity,percentile,value,"},
    {R"(zones\.csv)", "^zone,released,arrived,arrived_share,"},
    {R"(angles\.csv)", "^angle,blocks,least,p1,"},
    {R"(zone_volumes\.csv)", "^zone,kind,volume,share,share_least,"},
    {R"(sections\.csv)", "^section,from,to,loss,gain,source_loss,"},
    {R"(envelopes\.csv)", "^per_cent,run_out,area"},
    {R"(volumes\.csv)", "^stage,name,do,"},
    {R"((stops|paths|envelopes)\.gpkg)", R"(2000-01-01T00:00:00\.000Z)"},
    {R"(paths\.hdf|stages/[^/]+/start/surface\.hdf|)"
     R"(final/(points|blocks|change|surface|water|rocks|soil|grains|contacts|grid)\.hdf|)"
     R"(frames/(points|blocks|terrain|soil|grains|contacts|grid)_\d{6,}\.hdf)",
     kHdf5},
    {R"(frames/(points|blocks|terrain|soil|grains|contacts|grid)\.hdf\.series)",
     R"(^\{\n  "file-series-version")"},
    {R"(final/deposit\.json|stages/[^/]+/start/rocks\.json)", R"(^\{"(format":1,|blocks":\[))"},
    {R"(final/surface\.ply)", "property float bedrock\n"},
    {R"(final/volume\.vti)", R"(Scalars="solid")"},
    {R"(maps/(passages|deposits|reach_probability|intensity|loss|gain|change|height|rocks|sand|)"
     R"(water|cover|(energy|speed|height)_(mean|p95|p99|max))\.tif)",
     R"(role="description">(Passages of|Blocks that|Share of the|From energy_p95|Thickness of|)"
     R"((Mean|9.th percentile|Maximum|Rise|Height) of the|Gain in the|On top:))"},
    {R"(checkpoints/(step_\d{12}|failure)\.h5)", kHdf5},
    {R"(checkpoints/step_\d{12}\.h5\.damaged)", ""},
};

constexpr Signature kOfStudies[] = {
    {R"(study\.json)", kStudy},
    {R"(samples\.csv)", "^sample,status,"},
    {R"(fitted\.toml)", R"(^# Calibrated\. report\.html)"},
    {R"(material\.toml)", "^# Calibrated on grains"},
    {R"(journal/[0-9a-f]{16}/\d+-\d+\.txt)", "^([0-9a-f]{16}\t|$)"},
};

constexpr Signature kOfSurveys[] = {
    {R"(survey\.json)", kSurvey},
    {R"(settings\.toml)", R"(^format = 1\n[^]*\n\[clean\]\n)"},
    {R"((before|after)\.ply)", kPly},
    {R"((before|after)\.csv)", kCloud},
    {R"(change\.ply|bodies/(loss|gain)-\d+\.ply)", kPly, R"("change": {)"},
    {R"(change\.csv)", "^x,y,z,nx,ny,nz,distance,detection,"},
    {R"(clusters\.csv)", "^kind,cluster,volume,"},
    {R"(views\.json)", R"(^\{"views":)"},
    {R"(motion\.txt)", R"(^((\S+ ){3}\S+\n){4}$)", R"("align": {)"},
    {R"(terrain\.ply)", kPly, R"("mesh": {)"},
    {R"(rock\.ply)", kPly, R"("rock": {)"},
    {R"(facets\.ply)", kPly, R"("joints": {)"},
    {R"(facets\.csv)", "^x,y,z,plane,set"},
    {R"(joints\.csv)", "^set,dip,dip_direction,spacing,scatter,planes,"},
    {R"(planes\.csv)", "^plane,set,x,y,z,dip,"},
    {R"(case\.toml)", "^# Made by scree survey"},
    {R"(comparison\.json)", R"(^\{"blocks":\{"exited":)"},
    {R"(zone_change\.csv)", "^zone,measured_loss,"},
};

constexpr Signature kOfValidations[] = {
    {R"(validation\.json)", kValidation},
    {R"(validation\.csv)", "^case,check,title,of,by,"},
    {R"(refinements\.csv)", "^case,refinement,check,key,"},
};

constexpr Signature kOfTrials[] = {{R"([^/]+/[^/]+\.done)", "^[0-9a-f]{16}\n$"}};
constexpr Signature kOfReports[] = {
    {R"(report\.html)", "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'"}};

// A GeoPackage has its table of contents some pages in, and a map lists its tiles first.
bool starts_like(const fs::path& file, const char* start) {
  const std::string name = file.filename();
  const bool is_far =
      name.find(".gpkg") != std::string::npos || name.find(".tif") != std::string::npos;
  return std::regex_search(bytes_of(file, 0, is_far ? 1 << 20 : 1 << 12), std::regex(start));
}

bool is_newer(const fs::path& file, const fs::path& other, std::chrono::seconds by = {}) {
  std::error_code fault;
  const fs::file_time_type then = fs::last_write_time(other, fault);
  return fault || fs::last_write_time(file, fault) > then + by;
}

class Search {
 public:
  explicit Search(fs::path folder) : folder_(std::move(folder)) {}

  std::map<std::string, Writer> all() {
    if (holds_run()) add_run();
    add_study();
    if (starts_like(folder_ / "survey.json", kSurvey)) add_survey();
    add_validation();
    add(kOfReports, {""}, Writer::kReport);
    return found_;
  }

 private:
  std::vector<fs::path> folders_in(const fs::path& parent, const fs::path& below = {}) const {
    std::vector<fs::path> names;
    for (const fs::path& each : entries_in(folder_ / parent))
      names.push_back(parent / each.filename() / below);
    return names;
  }

  bool holds_run() const {
    const auto is_checkpoint = [](const fs::path& file) {
      return std::regex_match(file.filename().string(), std::regex(R"(step_\d{12}\.h5)")) &&
             starts_like(file, R"(^\x89HDF)");
    };
    return has_stamp(folder_ / "case.toml") || starts_like(folder_ / "summary.json", kSummary) ||
           std::ranges::any_of(entries_in(folder_ / "checkpoints"), is_checkpoint);
  }

  void add_run() {
    std::vector<fs::path> places = folders_in("stages", "start");
    places.insert(places.end(), {"", "checkpoints", "final", "frames", "maps"});
    add(kOfRuns, places, Writer::kRun, text_of("case.toml"));
    if (!has_stamp(folder_ / "case.toml")) found_.erase("case.toml");
    // Scripts choose their names. They end before the summary is written.
    std::error_code ignored;
    if (!fs::exists(folder_ / "catalyst/.made-by-scree", ignored)) return;
    found_["catalyst/.made-by-scree"] = Writer::kRun;
    for (const fs::path& file : files_below(folder_ / "catalyst")) {
      if (!is_newer(file, folder_ / "summary.json"))
        found_[file.lexically_relative(folder_)] = Writer::kRun;
    }
  }

  void add_study() {
    std::vector<fs::path> places = folders_in("journal");
    if (places.empty() && !starts_like(folder_ / "study.json", kStudy)) return;
    places.emplace_back();
    add(kOfStudies, places, Writer::kStudy);
  }

  void add_survey() {
    add(kOfSurveys, {"", "bodies"}, Writer::kSurvey, text_of("survey.json"));
    // It is there to be edited. The margin is for a folder that was copied.
    if (is_newer(folder_ / "case.toml", folder_ / "survey.json", std::chrono::seconds(2)))
      found_.erase("case.toml");
  }

  // One that was stopped has only the marks beside its runs.
  void add_validation() {
    if (starts_like(folder_ / "validation.json", kValidation))
      add(kOfValidations, {""}, Writer::kValidation);
    add(kOfTrials, folders_in(""), Writer::kValidation);
  }

  std::string text_of(const char* name) const { return bytes_of(folder_ / name, 0, 1 << 26); }

  void add(std::span<const Signature> signatures, const std::vector<fs::path>& places,
           Writer writer, const std::string& description = "") {
    std::vector<std::string> names;
    for (const fs::path& place : places) {
      for (const fs::path& file : entries_in(folder_ / place))
        names.push_back(place / file.filename());
    }
    for (const auto& [pattern, start, needs] : signatures) {
      if (names.empty() || description.find(needs) == std::string::npos) continue;
      const std::regex wanted(std::string("(") + pattern + R"()(\.part)?)");
      for (const std::string& name : names) {
        std::error_code ignored;
        const fs::path file = folder_ / name;
        if (!std::regex_match(name, wanted) || !is_regular_file(fs::symlink_status(file, ignored)))
          continue;
        const bool is_bare_draft = name.ends_with(kDraftSuffix) && fs::is_empty(file, ignored);
        if (is_bare_draft || starts_like(file, start)) found_[name] = writer;
      }
    }
  }

  fs::path folder_;
  std::map<std::string, Writer> found_;
};

}  // namespace

std::map<std::string, Writer> unrecorded_files(const fs::path& folder) {
  return entries_in(folder).empty() ? std::map<std::string, Writer>() : Search(folder).all();
}

}  // namespace scree::io
