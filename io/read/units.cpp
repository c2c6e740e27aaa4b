#include "scree/io/read/units.hpp"

#include <algorithm>
#include <cctype>
#include <numbers>

#include "scree/io/read/text.hpp"

namespace scree::io::reading {
namespace {

struct NamedUnit {
  Unit unit;
  std::string_view names;  // besides its symbol, each between bars, as `spelling_of` gives them
};

constexpr double kDegree = std::numbers::pi / 180;

// Field names lose their letter case, so "mj" and "mpa" are taken for the large units.
constexpr NamedUnit kUnits[] = {
    {{"m", "m", 1}, "|metre|meter|masl|"},
    {{"km", "m", 1e3}, "|kilometre|kilometer|"},
    {{"dm", "m", 0.1}, "|decimetre|decimeter|"},
    {{"cm", "m", 0.01}, "|centimetre|centimeter|"},
    {{"mm", "m", 1e-3}, "|millimetre|millimeter|"},
    {{"µm", "m", 1e-6}, "|um|μm|micron|"},
    {{"in", "m", 0.0254}, "|inch|inches|"},
    {{"ft", "m", 0.3048}, "|foot|feet|internationalfoot|"},
    {{"ftUS", "m", 1200.0 / 3937}, "|usft|footus|ussurveyfoot|ussurveyfeet|"},
    {{"yd", "m", 0.9144}, "|yard|"},
    {{"m/m", "m/m", 1}, "|mm/mm|"},
    {{"%", "m/m", 0.01}, "|percent|pct|"},
    {{"m2", "m2", 1}, "|m²|"},
    {{"cm2", "m2", 1e-4}, "|cm²|"},
    {{"m3", "m3", 1}, "|m³|"},
    {{"dm3", "m3", 1e-3}, "|dm³|l|litre|liter|"},
    {{"cm3", "m3", 1e-6}, "|cm³|"},
    {{"s", "s", 1}, "|sec|second|"},
    {{"ms", "s", 1e-3}, "|millisecond|"},
    {{"min", "s", 60}, "|minute|"},
    {{"hr", "s", 3600}, "|hour|"},
    {{"kg", "kg", 1}, "|kilogram|"},
    {{"g", "kg", 1e-3}, "|gram|"},
    {{"t", "kg", 1e3}, "|tonne|"},
    {{"lb", "kg", 0.45359237}, "|lbs|pound|"},
    {{"kg/m3", "kg/m3", 1}, "|kg/m³|"},
    {{"t/m3", "kg/m3", 1e3}, "|t/m³|g/cm3|g/cm³|"},
    {{"m/s", "m/s", 1}, ""},
    {{"cm/s", "m/s", 0.01}, ""},
    {{"mm/s", "m/s", 1e-3}, ""},
    {{"km/h", "m/s", 1 / 3.6}, ""},
    {{"ft/s", "m/s", 0.3048}, ""},
    {{"m3/s", "m3/s", 1}, "|m³/s|cumec|"},
    {{"l/s", "m3/s", 1e-3}, ""},
    {{"ft3/s", "m3/s", 0.3048 * 0.3048 * 0.3048}, "|ft³/s|cfs|"},
    {{"m/s2", "m/s2", 1}, "|m/s²|m/s/s|m/sec2|ms2|"},
    {{"cm/s2", "m/s2", 0.01}, "|cm/s²|cm/s/s|cm/sec2|cm/sec/sec|cms2|gal|gals|"},
    {{"mm/s2", "m/s2", 1e-3}, "|mm/s²|mm/s/s|mm/sec2|"},
    {{"ft/s2", "m/s2", 0.3048}, "|ft/s²|ft/s/s|ft/sec2|"},
    {{"in/s2", "m/s2", 0.0254}, "|in/s²|in/s/s|in/sec2|"},
    {{"N", "N", 1}, "|newton|"},
    {{"kN", "N", 1e3}, ""},
    {{"MN", "N", 1e6}, ""},
    {{"J", "J", 1}, "|joule|"},
    {{"kJ", "J", 1e3}, "|kilojoule|knm|"},
    {{"MJ", "J", 1e6}, "|megajoule|"},
    {{"Pa", "Pa", 1}, "|pascal|"},
    {{"hPa", "Pa", 100}, "|mbar|"},
    {{"kPa", "Pa", 1e3}, ""},
    {{"bar", "Pa", 1e5}, ""},
    {{"MPa", "Pa", 1e6}, ""},
    {{"rad", "rad", 1}, "|radian|"},
    {{"degrees", "rad", kDegree}, "|degree|deg|°|"},
    {{"rad/s", "rad/s", 1}, ""},
    {{"deg/s", "rad/s", kDegree}, "|°/s|"},
    {{"rev/s", "rad/s", 360 * kDegree}, "|rot/s|"},
    {{"rpm", "rad/s", 6 * kDegree}, ""},
};

bool is_in_word(unsigned char c) { return c > 127 || std::isalnum(c) != 0; }

// In lower case, and without blanks, dots and the like.
std::string spelling_of(std::string_view name) {
  std::string plain = lower_case(name);
  std::erase_if(plain, [](unsigned char c) { return !is_in_word(c) && c != '/' && c != '%'; });
  return plain;
}

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  for (std::size_t k = 0; k < text.size(); ++k) {
    const unsigned char letter = text[k];
    if (!is_in_word(letter)) continue;
    // A capital starts a word in "stemDiameter", but not in "kJ".
    const bool is_hump = k > 0 && std::isupper(letter) != 0 && !words.empty() &&
                         words.back().size() > 2 &&
                         std::islower(static_cast<unsigned char>(text[k - 1])) != 0;
    if (k == 0 || !is_in_word(text[k - 1]) || is_hump) words.emplace_back();
    words.back() += text[k];
  }
  for (std::string& word : words) word = lower_case(word);
  return words;
}

// From the end of the words, of which one stays. "speed_m_s" is in m/s.
std::optional<Unit> take_unit(std::vector<std::string>& words) {
  const std::size_t count = words.size();
  std::optional<Unit> unit =
      count > 2 ? unit_named(words[count - 2] + '/' + words[count - 1]) : std::nullopt;
  if (unit) {
    words.pop_back();
  } else if (count > 1) {
    unit = unit_named(words.back());
  }
  if (unit) words.pop_back();
  return unit;
}

}  // namespace

std::optional<Unit> unit_named(std::string_view name) {
  const std::string plain = spelling_of(name);
  const bool is_plural = plain.size() > 4 && plain.ends_with('s');
  for (const auto& [unit, names] : kUnits) {
    const auto lists = [&](const std::string& word) {
      return names.find('|' + word + '|') != std::string_view::npos;
    };
    if (plain == spelling_of(unit.symbol) || lists(plain) ||
        (is_plural && lists(plain.substr(0, plain.size() - 1))))
      return unit;
  }
  return std::nullopt;
}

std::optional<double> metres_in(std::string_view unit) {
  const std::optional<Unit> found = unit_named(unit);
  return found && found->si == "m" ? std::optional(found->size) : std::nullopt;
}

Heading parse_heading(std::string_view text) {
  Heading heading;
  const std::size_t open = text.find_last_of("([");
  if (open != std::string_view::npos) {
    const std::string_view inside = text.substr(open + 1);
    heading.brackets = trimmed(inside.substr(0, inside.find_first_of(")]")));
    const bool says_in = lower_case(heading.brackets).starts_with("in ");
    heading.unit = unit_named(heading.brackets.substr(says_in ? 3 : 0));
    // Anywhere else, an h is more likely a height.
    if (heading.brackets == "h") heading.unit = unit_named("hr");
  }
  heading.words = words_of(heading.unit ? text.substr(0, open) : text);
  if (open == std::string_view::npos) heading.unit = take_unit(heading.words);
  if (trimmed(text).ends_with('%')) heading.unit = unit_named("%");
  if (heading.unit && heading.words.size() > 1 && heading.words.back() == "in")
    heading.words.pop_back();
  return heading;
}

bool take_units(std::vector<std::string>& headings, const std::vector<std::string>& below) {
  const auto is_unit_or_none = [](const std::string& cell) {
    return unit_named(cell) || spelling_of(cell).empty();
  };
  if (below.size() > headings.size() || below.empty() ||
      !std::ranges::all_of(below, is_unit_or_none))
    return false;
  for (std::size_t k = 0; k < below.size(); ++k) {
    const auto unit = unit_named(below[k]), own = parse_heading(headings[k]).unit;
    if (unit && (!own || own->symbol != unit->symbol))
      headings[k] += " (" + spelling_of(below[k]) + ")";
  }
  return true;
}

}  // namespace scree::io::reading
