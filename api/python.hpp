// Runs the scripts in postproc/python, which draw.
#pragma once

#include <string>
#include <vector>

namespace scree::api {

// Gives the script `input`, and returns what it prints. It takes $SCREE_PYTHON, or else the first
// Python that has the script's modules. Any failure is one Error.
std::string run_python(const std::string& script, const std::vector<std::string>& arguments,
                       const std::string& input);

}  // namespace scree::api
