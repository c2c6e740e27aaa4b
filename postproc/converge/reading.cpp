#include "scree/postproc/converge/reading.hpp"

#include "scree/io/write/csv_reader.hpp"
#include "scree/io/write/number_cell.hpp"
#include "scree/io/write/tables.hpp"

namespace scree::converge {

std::string readings_csv(std::span<const Reading> readings) {
  std::string text = "result,unit,value,scale,remark\n";
  for (const auto& [name, unit, value, scale, remark] : readings) {
    text += fmt::format("{},{},{},{},{}\n", io::csv_cell(name), unit, io::number_cell(value),
                        io::number_cell(scale), io::csv_cell(remark));
  }
  return text;
}

Readings read_readings(const std::filesystem::path& table) {
  Readings readings;
  for (io::CsvReader rows(table); rows.next();) {
    readings.push_back({rows.name(rows.column("result")), rows.name(rows.column("unit")),
                        rows.number(rows.column("value")), rows.number(rows.column("scale")),
                        rows.name(rows.column("remark"))});
  }
  return readings;
}

}  // namespace scree::converge
