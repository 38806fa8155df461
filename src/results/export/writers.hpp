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

/// The device that a case ran on. If the results don't list that device, only its id is filled in.
DeviceInfo device_of(const Results& results, const Case& measured);

/// Joins the items into a JSON list or object, with one item on each line.
std::string json_lines(char open, const std::vector<std::string>& items, char close);

}  // namespace textune
