// Reads a file of element tests, and checks what spans several of its keys.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "scree/io/case/cross_checks.hpp"
#include "scree/io/case/document.hpp"
#include "scree/io/case/loaded_case.hpp"
#include "scree/io/case/suggest.hpp"
#include "scree/io/case/unit_checks.hpp"
#include "scree/io/read/file.hpp"
#include "scree/io/read/text.hpp"

namespace scree::io {
namespace {

// Adds the keys of the other case's materials that the document lacks.
void borrow_materials(toml::table& document, const ElementCase& input) {
  toml::table top;
  if (const toml::node* from = document.get("materials_from")) top.insert("materials_from", *from);
  ElementCase found{{input.file}};
  read_tables(top, found, [&] { return top_level_keys(found); }, {});
  if (!found.materials_from) return;
  found.lines["materials_from"] = line_of(*document.get("materials_from"));
  // A fault in those materials is then placed in their own file.
  Case other = placed(found, "materials_from", [&] { return read_case(*found.materials_from); });
  const toml::table source = parse_document(other.file, "case", tables_of(other), {});
  if (other.materials.empty()) refuse(found, "materials_from", "names a case without materials.");
  toml::table* own = document.emplace<toml::table>("material").first->second.as_table();
  if (own == nullptr) return;
  for (const auto& [name, keys] : *source["material"].as_table()) {
    toml::table* entry = own->emplace<toml::table>(name.str()).first->second.as_table();
    if (entry == nullptr) continue;
    for (const auto& [key, value] : *keys.as_table()) entry->insert(key.str(), value);
  }
}

void check_materials(const ElementCase& input) {
  Case same;
  static_cast<KeyedFile&>(same) = input;
  same.materials = input.materials;
  check_units(same);
  check_water(same);
}

std::string material_for(const ElementCase& input, const TestEntry& entry, const std::string& key) {
  std::vector<std::string_view> solids;
  for (const Material& material : input.materials) {
    if (!material.is_water() && !material.is_fixed()) solids.emplace_back(material.name);
  }
  if (solids.empty())
    refuse(input, key, "needs a solid that is not fixed. Add a [material.NAME] table.");
  if (!entry.material) {
    if (solids.size() == 1) return std::string(solids.front());
    refuse(input, key, fmt::format("is missing. Give one of {}.", fmt::join(solids, ", ")));
  }
  if (std::ranges::count(solids, *entry.material) > 0) return *entry.material;
  refuse(input, key,
         fmt::format(R"(is "{}", but no solid that deforms has that name. {})", *entry.material,
                     suggest(*entry.material, solids)));
}

void check_path(const ElementCase& input, const element::Test& test, const std::string& table) {
  const std::string key = table + (test.is_stress_controlled() ? ".stress" : ".strain");
  const std::vector<double>& points = test.turning_points();
  const double start = test.is_stress_controlled() && !test.shears() ? test.initial_stress : 0;
  if (std::ranges::all_of(points, [&](double point) { return point == start; }))
    refuse(input, key, "leaves the specimen as it starts. Give a value to load it to.");
  if (test.cycles > 1 && std::ranges::min(points) == std::ranges::max(points))
    refuse(input, key, "has one value, and `cycles` needs two to go between. Add another.");
  const double most = test.apparatus == element::Apparatus::kSimpleShear ? 5 : 1;
  for (const double strain : test.strains) {
    if (fabs(strain) < most) continue;
    refuse(input, key,
           fmt::format("has {:g}, which looks like per cent. Give it as a share, {:g}.", strain,
                       strain / 100));
  }
  if (!test.shears() && test.is_stress_controlled() && std::ranges::min(points) < 0)
    refuse(input, key,
           "has a tension, which this apparatus cannot apply. Compression is positive.");
}

void check_tests(ElementCase& input) {
  if (input.tests.empty()) refuse(input, "test", "is missing. Add a [[test]] table.");
  std::set<std::string> names;
  for (TestEntry& entry : input.tests) {
    const std::string table = fmt::format("test.{}", names.size());
    element::Test& test = entry.test;
    const auto is_plain = [](unsigned char letter) {
      return letter > 127 || std::isalnum(letter) || letter == '-' || letter == '_' ||
             letter == ' ' || letter == '.';
    };
    if (test.name.empty() || test.name.size() > 100 || test.name.front() == '.' ||
        !std::ranges::all_of(test.name, is_plain))
      refuse(input, table + ".name", "cannot name a file. Use letters, digits, - and _.");
    if (!names.insert(reading::lower_case(test.name)).second)
      refuse(input, table + ".name", "is taken. Give each test its own, as it names a file.");
    entry.material = test.material = material_for(input, entry, table + ".material");
    check_path(input, test, table);
  }
  // A mistyped name in an override would otherwise make a new material, and change nothing.
  for (const Material& material : input.materials) {
    const std::string table = "material." + material.name;
    if (!input.materials_from && input.lines.at(table) == 0 && !material.is_water() &&
        std::ranges::count(input.tests, material.name, &TestEntry::material) == 0)
      refuse(input, table, "is not in the file, and no [[test]] uses it. Check its name.");
  }
}

}  // namespace

std::vector<std::filesystem::path> ElementCase::files() const {
  if (!materials_from) return {file};
  return {file, reading::file_in(*materials_from, "case.toml")};
}

element::Result ElementCase::run(std::size_t test) const {
  const element::Test& chosen = tests[test].test;
  const auto water = std::ranges::find_if(materials, &Material::is_water);
  const double viscosity = (water == materials.end() ? Water() : *water->as<Water>()).viscosity;
  try {
    return element::run_test(chosen, materials[index_named(materials, chosen.material)], viscosity);
  } catch (const Error& error) {
    throw Error(error.failure(), fmt::format("{}, \"{}\": {}.", place(fmt::format("test.{}", test)),
                                             chosen.name, error.what()));
  }
}

bool is_element_case(const std::filesystem::path& path) {
  return parse_document(reading::file_in(path, "case.toml"), "case", {}, {}).contains("test");
}

ElementCase read_element_case(const std::filesystem::path& path,
                              std::span<const std::string> overrides) {
  ElementCase input;
  input.file = reading::file_in(path, "case.toml");
  toml::table document = parse_document(input.file, "case", tables_of(input), overrides);
  if (document.contains("run")) {
    throw bad_input(input.file.string() +
                    ": this is a case to run. Write a file with [[test]] tables that names it as "
                    "`materials_from`.");
  }
  borrow_materials(document, input);
  read_tables(document, input, [&] { return top_level_keys(input); }, tables_of(input));
  check_materials(input);
  check_tests(input);
  return input;
}

std::vector<std::string> doubts_about(const ElementCase& input) {
  std::vector<std::string> doubts;
  for (std::size_t n = 0; n < input.tests.size(); ++n) {
    const element::Test& test = input.tests[n].test;
    const auto doubt = [&](const char* key, double stress) {
      if (stress < 1 || stress >= 1000) return;
      doubts.push_back(fmt::format("{} is only {:g} Pa. If kPa were meant, give {:g}.",
                                   input.place(fmt::format("test.{}.{}", n, key)), stress,
                                   1000 * stress));
    };
    doubt("initial_stress", test.initial_stress);
    double most = 0;
    for (const double stress : test.stresses) most = max(most, fabs(stress));
    doubt("stress", most);
  }
  return doubts;
}

}  // namespace scree::io
