#include "scree/postproc/survey/numbers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "scree/io/read/naming_file.hpp"
#include "scree/io/write/number_cell.hpp"
#include "scree/io/write/tables.hpp"
#include "scree/io/write/text_file.hpp"
#include "scree/survey/plane_fit.hpp"

namespace scree::survey {
namespace {

void add_clusters(const char* kind, const std::vector<Cluster>& clusters, const Change& change,
                  Json& rows) {
  for (int number = 0; const Cluster& cluster : clusters) {
    float deepest = 0;
    for (const int core : cluster.cores) deepest = max(deepest, fabs(change.distances[core].value));
    const ChangeVolume& body = cluster.body;
    rows.push_back({{"kind", kind},
                    {"cluster", ++number},
                    {"volume", body.volume},
                    {"x", body.centre.x},
                    {"y", body.centre.y},
                    {"z", body.centre.z},
                    {"depth", deepest},
                    {"points", cluster.cores.size()},
                    {"seen", body.seen}});
  }
}

}  // namespace

Json numbers_of(const Scan& scan) {
  const Box& box = scan.cloud.bounds();
  return {{"read", scan.read},
          {"points", scan.cloud.size()},
          {"dropped",
           {{"class", scan.by_class},
            {"crop", scan.cropped},
            {"thin", scan.voxel_downsampled},
            {"outliers", scan.outliers},
            {"shape", scan.by_shape}}},
          {"spacing", scan.cloud.spacing()},
          {"roughness", roughness_of(scan.cloud)},
          {"box", {json_of(box.low), json_of(box.high)}}};
}

Json numbers_of(const Alignment& alignment) {
  return {{"move", json_of(alignment.motion.shift)},
          {"pivot", json_of(alignment.motion.pivot)},
          {"degrees", alignment.motion.degrees()},
          {"overlap", alignment.overlap},
          {"unchanged", alignment.unchanged},
          {"rms", alignment.rms},
          {"error", alignment.error},
          {"free_motions", alignment.free_motions},
          {"iterations", alignment.iterations}};
}

Json numbers_of(const Change& change) {
  std::int64_t unmatched = 0, significant = 0;
  for (const M3c2Distance& distance : change.distances)
    unmatched += std::isnan(distance.value), significant += distance.is_significant;
  Json clusters = Json::array();
  add_clusters("loss", change.losses, change, clusters);
  add_clusters("gain", change.gains, change, clusters);
  const io::ChangeSettings& settings = change.settings;
  return {{"cores", change.cores.size()},
          {"unmatched", unmatched},
          {"significant", significant},
          {"detection", change.median_detection()},
          {"normal_radii", settings.normal_radii},
          {"radius", *settings.radius},
          {"depth", settings.depth},
          {"error", *settings.error},
          {"least", *settings.least},
          {"rim", change.rim},
          {"least_volume", *settings.least_volume},
          {"clusters", clusters}};
}

Json numbers_of(const JointFacets& facets, std::span<const FacetSet> sets) {
  Json numbers{{"tolerance", *facets.settings.tolerance},
               {"sets", Json::array()},
               {"planes", Json::array()}};
  for (const FacetSet& set : sets) {
    const auto [dip, direction] = attitude_of(set.normal);
    numbers["sets"].push_back({{"set", numbers["sets"].size() + 1},
                               {"dip", dip},
                               {"dip_direction", direction},
                               {"spacing", set.spacing},
                               {"scatter", set.scatter},
                               {"planes", set.facets},
                               {"area", set.area}});
  }
  for (const JointFacet& facet : facets.all) {
    const auto [dip, direction] = attitude_of(facet.normal);
    numbers["planes"].push_back({{"plane", numbers["planes"].size() + 1},
                                 {"set", facet.set + 1},
                                 {"x", facet.centre.x},
                                 {"y", facet.centre.y},
                                 {"z", facet.centre.z},
                                 {"dip", dip},
                                 {"dip_direction", direction},
                                 {"area", facet.area},
                                 {"rms", facet.rms}});
  }
  return numbers;
}

Json staged_numbers(const io::Survey& input, const Scans& scans,
                    const std::vector<FacetSet>* sets) {
  Json numbers = Json::object();
  if (input.scans() > 1 && !input.before.file && !input.after.file)
    numbers["misalignment"] = scans.misalignment();
  if (!input.cliff) return numbers;
  numbers["fallen"] = *scans.fallen;
  if (sets == nullptr) return numbers;
  for (const std::vector<double>& known : input.cliff->sets.values) {
    const auto off = [&](const FacetSet& set) {
      return degrees_between(set.normal, dip_normal(known[0], known[1]));
    };
    const FacetSet nearest =
        sets->empty() ? FacetSet{uniform(NAN)} : std::ranges::min(*sets, {}, off);
    numbers["joint_errors"].push_back(off(nearest));
    numbers["spacing_ratios"].push_back(nearest.spacing / known[2]);
  }
  return numbers;
}

std::string matrix_text(const RigidTransform& motion) {
  const Vec3 shift = motion({});
  std::string text;
  for (int row = 0; row < 3; ++row) {
    const auto [x, y, z] = motion.rotation[row];
    text += fmt::format("{} {} {} {}\n", x, y, z, shift[row]);
  }
  return text + "0 0 0 1\n";
}

std::string csv_of(const Json& rows, const std::vector<std::string>& columns) {
  std::string text = fmt::format("{}\n", fmt::join(columns, ","));
  for (const Json& row : rows) {
    for (const std::string& column : columns) {
      const Json& cell = row[column];
      text += cell.is_string() ? io::csv_cell(cell) : io::number_cell(cell.get<double>());
      text += &column == &columns.back() ? '\n' : ',';
    }
  }
  return text;
}

std::string body_name(const std::string& kind, int number) {
  return fmt::format("bodies/{}-{}.ply", kind, number);
}

Json read_json(const std::filesystem::path& file) {
  return io::reading::naming_file(file, {}, [&](const Warn& /*named*/) {
    Json numbers = Json::parse(io::reading::load_bytes(file), nullptr, false);
    if (numbers.is_discarded()) throw bad_input("the file is cut off or damaged. Survey again");
    return numbers;
  });
}

void write_json(const std::filesystem::path& file, const Json& numbers, int indent) {
  // A path need not be UTF-8.
  io::replace_text(file, numbers.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n");
}

}  // namespace scree::survey
