#pragma once

#include <optional>
#include <string>
#include <vector>

#include "source/kernel_reading.hpp"
#include "spec/setting.hpp"

// The source of a kernel that is taken as written says much about its inputs. These functions fill
// in from it what a spec leaves open, and refuse what contradicts it.
namespace textune {

/// Gives each texture and sampler that names no input the one that has its name, or that it is
/// used with.
void connect_inputs(const Draft& draft, const std::vector<TextureRead>& reads, UserKernel& kernel);

/// The reads that are known to be of the input of that name. With only one input, all are.
std::vector<TextureRead> reads_of_input(const UserKernel& kernel,
                                        const std::vector<TextureRead>& reads,
                                        const std::string& name, std::size_t input_count);

std::optional<ImageType> type_for_reads(const std::vector<TextureRead>& reads);
/// Makes the format one that the reads return, as far as the spec leaves it open.
void settle_format(const Settings& given, const std::vector<TextureRead>& reads, Input& input);
/// Fills in each input's sampler from the kernel's own.
void settle_samplers(const Draft& draft, const std::vector<TextureRead>& reads, Problem& problem);

/// Throws InputError for an input that the kernel's reads, or its language's textures, can't have.
void check_kernel_inputs(const std::string& spec_name, const Draft& draft,
                         const std::vector<TextureRead>& reads, const Problem& problem);

}  // namespace textune
