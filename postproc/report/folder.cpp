#include "scree/postproc/report/folder.hpp"

#include <fmt/format.h>

#include "scree/io/write/result_folder.hpp"

namespace scree::report {
namespace {

constexpr std::string_view kQuantities[] = {"height", "top_height", "normal_height", "kinetic",
                                            "speed"};

Json read_summary(const std::filesystem::path& file) {
  const auto damaged = [&] {
    return bad_input(file.string() + " is cut off or damaged. Restore it, or run the case again.");
  };
  Json summary = Json::parse(std::ifstream(file), nullptr, false);
  if (!summary.is_object()) throw damaged();
  if (summary.contains("format") && summary["format"] != 1)
    throw bad_input(file.string() + " is of a later version of Scree. Report with that one.");
  // Results from before ensembles do not count their runs.
  summary.emplace("runs", 1);
  for (const char* key :
       {"/runs", "/time", "/steps", "/seconds/total", "/seconds/stepping", "/blocks/released",
        "/blocks/stopped", "/blocks/exited", "/blocks/moving"}) {
    if (const Json::json_pointer at(key); !summary.contains(at) || !summary[at].is_number())
      throw damaged();
  }
  const Json& status = summary["status"];
  if (status != "completed" && status != "interrupted" && status != "failed") throw damaged();
  return summary;
}

// A user may have edited it, to correct a path.
void check_case(const std::filesystem::path& file, const Warn& warn) {
  if (io::has_stamp(file)) return;
  std::string text;
  std::getline(std::ifstream(file), text, '\0');
  // Scree starts it with a checksum, and always writes this table, near the end.
  if (text.find("checksum") < text.find('\n') && text.find("[checkpoint]") == std::string::npos)
    throw bad_input(file.string() + " is cut off or damaged. Restore it, or run the case again.");
  warn("case.toml has changed since the run, so the inputs shown may not be those that were run.");
}

// What the column of lines or of zones may hold.
std::vector<std::string_view> names_for(const std::string& column, const io::Case& input) {
  std::vector<std::string_view> names;
  const auto add = [&](const auto& entries) {
    for (const auto& entry : entries) names.emplace_back(entry.name);
  };
  if (column == "line") add(input.fences), add(input.observers);
  if (column == "zone") add(input.zones);
  return names;
}

}  // namespace

Folder::Folder(std::filesystem::path path, Warn warn)
    : path_(std::move(path)), warn_(std::move(warn)) {
  const auto refusal = [&](std::string_view cause) {
    return bad_input(fmt::format("{}: {}. Give the folder that scree run or scree study wrote.",
                                 path_.string(), cause));
  };
  if (std::error_code ignored; !is_directory(path_, ignored))
    throw refusal("there is no such folder");
  if (!has("summary.json") && !has("history.csv")) throw refusal("there are no results here");
  if (!has("case.toml")) throw refusal("these results lack their case.toml");
  check_case(path_ / "case.toml", warn_);
  input_ = io::read_stored_case(path_ / "case.toml");
  if (has("summary.json")) summary_ = read_summary(path_ / "summary.json");
}

bool Folder::has(const std::string& name) const {
  std::error_code ignored;
  return is_regular_file(path_ / name, ignored);
}

bool Folder::use(const std::string& name,
                 const std::function<void(const std::filesystem::path&)>& work) const {
  if (!has(name)) {
    warn_(name + " is missing, so the report lacks what it holds.");
    return false;
  }
  try {
    work(path_ / name);
  } catch (const Error& error) {
    throw bad_input(std::string(error.what()) + ". Restore it, or delete it to report without it.");
  }
  return true;
}

bool Folder::read(const std::string& table, const std::function<void(io::CsvReader&)>& take) const {
  return use(table, [&](const std::filesystem::path& file) {
    io::CsvReader rows(file);
    if (rows.names().empty()) throw mismatch(table, "it is empty");
    try {
      take(rows);
    } catch (const Error&) {
      // A run that is going on, or was killed, may be in the middle of a row.
      if (!summary_.is_null() || !rows.is_at_end()) throw;
    }
  });
}

Json Folder::rows(const std::string& table, const std::vector<std::string>& columns,
                  std::size_t texts, std::size_t fewest) const {
  Json list = Json::array();
  if (!is_complete()) return list;
  read(table, [&](io::CsvReader& rows) {
    std::vector<std::size_t> places(columns.size());
    std::ranges::transform(columns, places.begin(),
                           [&](const std::string& name) { return rows.column(name); });
    const std::vector<std::string_view> names = names_for(columns[0], input_);
    while (rows.next()) {
      Json& row = list.emplace_back();
      for (std::size_t k = 0; k < columns.size(); ++k)
        row[columns[k]] = k < texts ? Json(rows.name(places[k])) : Json(rows.number(places[k]));
      if (!names.empty() && std::ranges::count(names, rows.name(places[0])) == 0)
        throw mismatch(table,
                       fmt::format("row {} is of no {} in case.toml", list.size(), columns[0]));
      if (row.contains("quantity")) rows.word(rows.column("quantity"), kQuantities);
    }
    if (list.size() < fewest)
      throw mismatch(table, fmt::format("it has {} of {} rows", list.size(), fewest));
  });
  return list;
}

std::vector<Frame> Folder::frames(const std::string& channel) const {
  std::vector<Frame> frames;
  if (input_.output.frames == 0) return frames;
  const std::string index = "frames/" + channel + ".hdf.series";
  use(index, [&](const std::filesystem::path& file) {
    try {
      const Json series = Json::parse(std::ifstream(file));
      for (const Json& entry : series.at("files")) {
        frames.push_back(
            {"frames/" + entry.at("name").get<std::string>(), entry.at("time").get<double>()});
      }
    } catch (const Json::exception&) {
      throw mismatch(index, "it is no list of frames");
    }
  });
  return frames;
}

Error Folder::mismatch(const std::string& name, const std::string& how) const {
  return bad_input(fmt::format("{} is cut off or damaged: {}", (path_ / name).string(), how));
}

}  // namespace scree::report
