#include "scree/io/read/field_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "scree/io/read/edit_distance.hpp"
#include "scree/io/read/text.hpp"
#include "scree/io/read/units.hpp"

namespace scree::io::reading {
namespace {

// The lists have each word between bars.
struct Quantity {
  std::string_view name, si;
  // Other names for it. Their units differ by custom, so they count only with one.
  std::string_view synonyms;
  // Names of what it could be computed from.
  std::string_view relatives;
};

constexpr Quantity kQuantities[] = {
    {"diameter", "m",
     "|d|dia|diam|dbh|bhd|dhp|durchmesser|diametre|diamètre|diametro|diámetro|ø|Ø|",
     "|radius|circumference|girth|umfang|"},
    {"height", "m", "|h|ht|hgt|höhe|hoehe|hohe|baumhöhe|hauteur|altezza|altura|", ""},
    {"capacity", "J", "|cap|energy|energie|énergie|energia|kapazität|kapazitaet|capacité|",
     "|strength|resistance|mel|"},
    {"stems_per_hectare", "", "", "|stems|nha|sph|stammzahl|"},
    {"depth", "m", "|thickness|tiefe|profondeur|", ""},
    {"thickness", "m", "|depth|mächtigkeit|épaisseur|", ""},
    {"volume", "m3", "|vol|volumen|", ""},
    {"mass", "kg", "|weight|masse|massa|gewicht|", ""},
    {"density", "kg/m3", "|rho|dichte|", ""},
    {"velocity", "m/s", "|speed|v0|", "|vx|vy|vz|"},
    {"drop", "m", "", "|fall|fallhöhe|"},
    {"friction", "", "", "|mu|reibung|frottement|"},
    {"restitution", "", "", "|rn|"},
    {"roughness", "m", "", ""},
};

// These say whose quantity it is, and change nothing.
constexpr std::string_view kOwners = "|stem|tree|trunk|fence|net|block|rock|";
// These make it another quantity.
constexpr std::string_view kOthers = "|crown|ground|terrain|sea|error|err|id|";
// Words in their own right that are a letter or two from a quantity's name.
constexpr std::string_view kNoMisspellings =
    "|weight|fraction|section|parameter|perimeter|column|locality|opacity|institution|";

bool lists(std::string_view list, const std::string& word) {
  return list.find('|' + word + '|') != std::string_view::npos;
}

// Misspelt, or cut off by a Shapefile's ten letters, or run together with something else.
bool is_garbled(const std::string& word, std::string_view name) {
  if (name.size() < 6 || lists(kNoMisspellings, word)) return false;
  if (word.starts_with(name) || word.ends_with(name) ||
      (word.size() >= 5 && name.starts_with(word)))
    return true;
  return edit_distance(word, name) <= (word.size() >= name.size() || name.size() > 6 ? 2U : 1U);
}

// As "dbhcm" or "Stammdurchmesser".
bool is_compound_diameter(const std::string& word) {
  return word.starts_with("dbh") || word.starts_with("bhd") || word.starts_with("diam") ||
         (word.ends_with("durchmesser") && !word.starts_with("kronen"));
}

bool resembles(const Heading& heading, const Quantity& quantity) {
  const std::vector<std::string>& words = heading.words;
  const bool is_above_ground =
      words.size() > 2 && words.end()[-2] == "above" && words.back() == "ground";
  if (!is_above_ground &&
      std::ranges::any_of(words, [](const std::string& word) { return lists(kOthers, word); }))
    return false;
  // Many columns are lengths, but a table seldom has two energies, volumes, masses or speeds.
  if (heading.unit && heading.unit->si == quantity.si && quantity.si != "m") return true;
  return std::ranges::any_of(words, [&](const std::string& word) {
    const std::string stem = word.substr(0, word.find_first_of("0123456789"));
    // A single letter among other words could stand for anything.
    if (stem.size() == 1 && words.size() > 1 && heading.brackets.empty()) return false;
    return stem == quantity.name || lists(quantity.synonyms, stem) ||
           lists(quantity.relatives, stem) || is_garbled(stem, quantity.name) ||
           (quantity.name == "diameter" && is_compound_diameter(stem));
  });
}

std::optional<FieldUse> use_of(const Heading& heading, int field, const Quantity& quantity) {
  const std::string name = fmt::to_string(fmt::join(heading.words, "_"));
  if (!heading.unit) {
    if (name != quantity.name) return std::nullopt;
    return FieldUse{name, field, 1, quantity.si};
  }
  if (heading.unit->si != quantity.si || (name != quantity.name && !lists(quantity.synonyms, name)))
    return std::nullopt;
  return FieldUse{std::string(quantity.name), field, heading.unit->size, heading.unit->symbol};
}

std::vector<FieldUse> find(const std::vector<std::string>& fields,
                           const std::vector<Heading>& headings, const Quantity& quantity) {
  std::vector<FieldUse> found;
  for (int k = 0; k < std::ssize(fields); ++k) {
    const std::optional<FieldUse> use = use_of(headings[k], k, quantity);
    if (!use) continue;
    if (std::ranges::count(fields, lower_case(fields[k]), lower_case) > 1)
      throw bad_input(fmt::format("two columns stand for {}; rename one", quantity.name));
    found.push_back(*use);
  }
  for (std::size_t k = 0; k < fields.size() && found.empty(); ++k) {
    if (!resembles(headings[k], quantity)) continue;
    throw bad_input(fmt::format(
        "the column {0} looks meant for the {1}, but its name or unit is not understood; call it "
        "{2}, or give it an unrelated name if it is not meant for Scree",
        in_quotes(fields[k]), quantity.name,
        quantity.si.empty() ? in_quotes(quantity.name)
                            : fmt::format(R"-("{0} ({1})" or "{0}_{1}", with its true unit)-",
                                          quantity.name, quantity.si)));
  }
  return found;
}

}  // namespace

std::vector<FieldUse> match_fields(const std::vector<std::string>& fields,
                                   const std::vector<std::string>& wanted) {
  std::vector<Heading> headings;
  for (const std::string& field : fields) {
    std::vector<std::string>& words = headings.emplace_back(parse_heading(field)).words;
    if (words.size() > 1 && lists(kOwners, words.front())) words.erase(words.begin());
  }
  std::vector<FieldUse> uses;
  for (const std::string& name : wanted) {
    const auto* const known = std::ranges::find(kQuantities, name, &Quantity::name);
    const Quantity quantity = known == std::end(kQuantities) ? Quantity{name} : *known;
    std::ranges::move(find(fields, headings, quantity), std::back_inserter(uses));
  }
  return uses;
}

}  // namespace scree::io::reading
