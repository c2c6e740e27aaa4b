// The three runs' results side by side, for the terminal and as CSV.
#pragma once

#include "scree/postproc/converge/reading.hpp"
#include "scree/postproc/converge/richardson.hpp"

namespace scree::converge {

class Table {
 public:
  // It has a row for each reading of the fine run.
  Table(const Triple& cells, const std::array<Readings, 3>& runs);

  // With what its verdicts mean. It leaves out all but the first few blocks.
  std::string screen() const;
  std::string csv() const;

 private:
  struct Row {
    std::string name, unit;
    Triple values;
    Convergence found;
    std::vector<std::string> remarks;
  };

  Triple cells_;
  std::vector<Row> rows_;
};

}  // namespace scree::converge
