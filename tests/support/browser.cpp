#include "scree/tests/support/browser.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "scree/tests/support/program.hpp"

namespace scree::test {

Visit::Visit(const std::filesystem::path& page) {
  const Outcome outcome =
      run_command({python_path(), source_folder() / "tests/support/browse.py", absolute(page)},
                  source_folder());
  if (outcome.status != 0)
    throw std::runtime_error("Chromium did not show " + page.string() + ":\n" + outcome.err);
  const auto found = nlohmann::json::parse(outcome.out);
  found.at("title").get_to(title);
  found.at("text").get_to(text);
  found.at("labels").get_to(labels);
  found.at("figures").get_to(figures);
  found.at("blank").get_to(blank);
  found.at("errors").get_to(errors);
  found.at("requests").get_to(requests);
  found.at("scripts").get_to(scripts);
}

std::vector<std::string> Visit::faults(const std::vector<std::string>& expected_figures) const {
  std::vector<std::string> found;
  const auto add = [&](const char* fault, const std::vector<std::string>& items,
                       const std::vector<std::string>& allowed) {
    for (const std::string& item : items) {
      if (std::ranges::count(allowed, item) == 0) found.push_back(fault + item);
    }
  };
  add("console: ", errors, {});
  add("request: ", requests, {});
  add("blank figure: ", blank, {});
  add("missing figure: ", expected_figures, figures);
  add("unexpected figure: ", figures, expected_figures);
  return found;
}

}  // namespace scree::test
