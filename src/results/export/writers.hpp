#pragma once

#include <string>
#include <vector>

#include "results/results.hpp"

namespace textune {

std::string csv_export(const Results& results);
std::string google_benchmark_export(const Results& results);
std::string github_action_export(const Results& results);
std::string t4_export(const Results& results);
std::string kernel_tuner_export(const Results& results);

/// With only its id where the file doesn't list it.
DeviceInfo device_of(const Results& results, const Case& measured);

/// One item a line, between the brackets.
std::string json_lines(char open, const std::vector<std::string>& items, char close);

}  // namespace textune
